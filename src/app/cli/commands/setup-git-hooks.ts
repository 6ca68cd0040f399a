import { applyChange, type Change } from "../../../agents/files.ts";
import type { Effect } from "../../../agents/setup/result.ts";
import { messageOf } from "../../../base/errors.ts";
import { messages } from "../terminal.ts";
import { describeChange } from "./setup-report.ts";

/** Applies or previews changes to git hooks. Returns whether all succeeded; a failure does not stop the rest. */
export function changeGitHooks(changes: Change[], effect: Effect, summary: string): boolean {
  if (changes.length > 0) messages.info(`Git hooks: ${summary}`);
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
