// Moves what hooks and servers noted of their own calls into the store.

import { existsSync, readFileSync, renameSync, rmSync } from "node:fs";
import { type EventName, storedName } from "../../../agents/hooks/events.ts";
import { parseRecord } from "../../../agents/transcripts/json.ts";
import { contentHash } from "../../../base/ids.ts";
import type { Settings } from "../../../base/settings.ts";
import type { Store } from "../../../store/db/store.ts";
import { NOTE_KINDS } from "../../../store/entries/entry.ts";
import { locateCheckout, readHead } from "../../../store/projects/checkout.ts";
import { GLOBAL } from "../../../store/projects/projects.ts";
import { Workspace } from "../../../store/projects/workspace.ts";
import { isConversationForgotten } from "../exclusions.ts";
import type { Placed } from "../placing.ts";
import type { HookRecord } from "../spool.ts";
import { bestEffort } from "./best-effort.ts";
import { callLogPath, isMetering, type LoggedCall, type ToolCall } from "./call-log.ts";
import { labelOf, workAt } from "./tasks.ts";

const INJECTING: EventName[] = ["start", "subagent-start", "prompt", "edit", "failure"];
const BOUNDING: EventName[] = ["start", "turn-end"];

type Call = Omit<ToolCall, "project" | "ids"> & { at: number; project: number; task: string | null; door: string };

/** Records a hook's metrics, in the transaction that applies its spool record. Doing so twice does no harm. */
export function meterHook(store: Store, settings: Settings, record: HookRecord, { project, root }: Placed): void {
  const { event, at, conversation, parent, reading, given = [] } = record;
  bestEffort(store, () => {
    if (!reading && !isMetering(settings) && !isMetered(store, parent ?? conversation)) return;
    if (isConversationForgotten(store, parent ?? conversation)) return;
    if (BOUNDING.includes(event) && !parent) {
      store.run(
        "INSERT OR IGNORE INTO circumstances VALUES (?, ?, ?, ?, ?, ?)",
        conversation,
        at,
        Number(reading !== undefined),
        labelOf(reading?.tag),
        labelOf(reading?.branch),
        reading?.window ?? null,
      );
    }
    if (!reading || record.off || !INJECTING.includes(event)) return;
    const branch = existsSync(`${root}/`) ? readHead(locateCheckout(root)).branch : null;
    const { task } = workAt(store, { root, at, tag: reading.tag, branch });
    const { ms, bytes } = reading;
    const name = storedName(event);
    insertCall(store, { at, project, conversation, task, door: "hook", name, ms, bytes, failed: false }, "seq", given);
  });
}

/** Whether the conversation's latest hook had metrics on. The worker's setting may be another client's. */
export function isMetered(store: Store, conversation: string): boolean {
  const sql = "SELECT metered FROM circumstances WHERE conversation = ? ORDER BY at DESC LIMIT 1";
  return store.value(sql, conversation) === 1;
}

/** Moves the call log into the store. It is renamed first, so only one process reads it and servers start anew. */
export function takeLoggedCalls(store: Store, { home }: Settings): void {
  const path = callLogPath(home);
  if (!existsSync(path)) return;
  const places = new Map<string, Placed>();
  store.writeDerived(() => {
    if (!existsSync(path)) return;
    const claimed = `${path}.taken`;
    renameSync(path, claimed);
    const lines = readFileSync(claimed, "utf8").split("\n");
    rmSync(claimed);
    for (const line of lines) {
      // A power cut can leave half a line.
      const call = parseRecord(line) as LoggedCall | undefined;
      if (!call || (call.conversation && isConversationForgotten(store, call.conversation))) continue;
      const { project, root } = places.getOrInsertComputed(`${call.cwd}\0${call.project}`, () => placeOf(store, call));
      const { task } = workAt(store, { ...call, root });
      insertCall(store, { ...call, project, task, door: "tool" }, "id", call.ids);
    }
  });
}

/** The project and root of a logged call. Its folder may be gone by now, or its project merged into another. */
function placeOf(store: Store, { cwd, project: chosen }: LoggedCall): Placed {
  try {
    const workspace = new Workspace(store, cwd, chosen);
    return { project: workspace.project()?.seq ?? GLOBAL, root: workspace.checkout()?.root ?? cwd };
  } catch {
    return { project: store.value("SELECT project FROM conversations WHERE root = ?", cwd) ?? GLOBAL, root: cwd };
  }
}

function insertCall(store: Store, call: Call, key: "id" | "seq", entries: unknown[]): void {
  const { at, project, conversation = null, task, door, name, ms, bytes, failed, map = null } = call;
  const id = contentHash(JSON.stringify([at, conversation, name, ms]));
  store.run(
    "INSERT OR IGNORE INTO calls VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
    id,
    at,
    project,
    conversation,
    task,
    door,
    name,
    ms,
    bytes,
    Number(failed),
    map,
  );
  store.run(
    `INSERT OR IGNORE INTO served SELECT ?, seq FROM json_each(?) AS given CROSS JOIN entries ON entries.${key} = given.value
     WHERE kind IN (SELECT value FROM json_each(?))`,
    id,
    JSON.stringify(entries),
    JSON.stringify(NOTE_KINDS),
  );
}
