// A server appends its calls to a file: writing to the store could make the next call wait for a lock.

import { appendFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Settings } from "../../../base/settings.ts";
import { locateCheckout, readHead } from "../../../store/projects/checkout.ts";
import { chosenFolder, homeAt, settingsAt } from "../../../store/projects/homes.ts";
import { folderOfConversation } from "../beginning.ts";

/** Room for about ten thousand calls. Further calls go uncounted until a worker or a report empties the log. */
export const MAX_LOG_BYTES = 4 << 20;

/** What an answer gave to the agent. */
export interface Served {
  ids: (string | null | undefined)[];
  map?: "fresh" | "stale" | "missing";
}

export interface ToolCall extends Served {
  name: string;
  ms: number;
  bytes: number;
  failed: boolean;
  conversation?: string;
  /** The project that the call named, if it did. */
  project?: string;
}

export interface LoggedCall extends ToolCall {
  at: number;
  cwd: string;
  tag: string;
  branch: string | null;
}

export function isMetering({ metrics, mode }: Settings): boolean {
  return metrics && mode === "trusted";
}

export function callLogPath(home: string): string {
  return join(home, "calls.jsonl");
}

/** Logs a tool call after its answer is sent, so that it adds no delay. Never throws. */
export function logCall(call: ToolCall, folder: string): void {
  const at = Date.now();
  setImmediate(() => {
    try {
      const own = folderOfConversation(call.conversation, folder);
      const chosen = chosenFolder(own, call.project);
      const settings = settingsAt(chosen);
      const path = callLogPath(settings.home);
      if (!isMetering(settings) || (statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES) return;
      const cwd = homeAt(settings, own) === settings.home ? own : chosen;
      const logged: LoggedCall = { ...call, at, cwd, tag: settings.task, branch: readHead(locateCheckout(cwd)).branch };
      appendFileSync(path, `${JSON.stringify(logged)}\n`, { mode: 0o600 });
    } catch {
      // Ignored: if a full disk or a broken config affects the call, its answer has already said so.
    }
  });
}
