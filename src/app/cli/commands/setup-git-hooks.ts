import { applyChange, type Change } from "../../../agents/files.ts";
import type { Effect } from "../../../agents/setup/result.ts";
import { messageOf } from "../../../base/errors.ts";
import { messages } from "../terminal.ts";
import { describeChange } from "./setup-report.ts";

/** Tells of the changes to git hooks, and says whether all were made. One that fails does not stop the others. */
export function changeGitHooks(changes: Change[], effect: Effect, outcome: string): boolean {
  if (changes.length > 0) messages.info(`Git hooks: ${outcome}`);
  let isDone = true;
  for (const change of changes) {
    try {
      if (effect === "apply") applyChange(change);
      messages.info(`  ${describeChange(change)}`);
    } catch (error) {
      messages.info(`  ${messageOf(error)}`);
      isDone = false;
    }
  }
  return isDone;
}
