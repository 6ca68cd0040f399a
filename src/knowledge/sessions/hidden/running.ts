import { locateTranscript } from "../../../agents/history.ts";
import type { Settings } from "../../../base/settings.ts";
import type { Store } from "../../../store/db/store.ts";
import { Workspace } from "../../../store/projects/workspace.ts";
import { type ConversationRow, isRunning } from "../conversations.ts";
import { spooled } from "../spool.ts";
import { ACTIVE_MINUTES, type HiddenValue } from "./values.ts";

/**
 * The values hidden in the conversations that a call may come from: the one `named`, and those at work in its project.
 * An agent may name its conversation only when it starts the server, and `/clear` then begins another.
 */
export async function hiddenInRunning(
  store: Store,
  settings: Settings,
  { cwd, named }: { cwd: string; named?: string },
): Promise<Iterable<HiddenValue>> {
  // A conversation's first prompt may not have reached the store yet.
  if (spooled(settings.home).length > 0) (await import("../absorb.ts")).absorbSpool(store, settings);
  // The caller's own project counts, whichever one it writes to.
  const project = new Workspace(store, cwd).project()?.seq;
  // Hooks do not open a paused conversation, yet its agent can still save notes.
  const sql = `SELECT * FROM conversations
               WHERE (is_open OR id IN (SELECT target FROM exclusions WHERE reason = 'off' AND until IS NULL))
               AND (project = ? OR id = ?)`;
  const running = store.all<ConversationRow>(sql, project ?? null, named ?? null).flatMap((row) => {
    const path =
      row.path && isRunning({ ...row, is_open: 1 }, ACTIVE_MINUTES) && locateTranscript(row.client, row.path);
    return path ? { client: row.client, path, conversation: row.id } : [];
  });
  if (running.length === 0) return [];
  const { kinOf, transcriptsOfKin, valuesOfTranscripts } = await import("./kin.ts");
  const values: HiddenValue[][] = [];
  for (const own of running) {
    const kin = transcriptsOfKin(store, kinOf(store, [own.conversation]), own);
    values.push([...(await valuesOfTranscripts(store, [...kin, own], () => {}))]);
  }
  return values.flat();
}
