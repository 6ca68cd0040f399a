// Tells whether a later command is another try at one that failed.

import { isLookup, stepsOf } from "../../../agents/transcripts/command-steps.ts";

const CHECKS = /test|spec|jest|check|lint|tox/;
/** A path or an option that picks some of the tests. */
const NARROWS = /^[^-].*[./]|^--?(?:run|k|t|p|filter|grep|test\S*|only)(?:=|$)/;

/** A command, taken apart once to be compared with many. */
export interface Attempt {
  command: string;
  steps: string[][];
  /** The step that it was run for. */
  aim: string[] | undefined;
  onlyLooks: boolean;
}

export function attemptOf(command: string): Attempt {
  const steps = stepsOf(command);
  const own = steps.filter(([program]) => program !== "cd" && program !== "echo");
  const aim = own.findLast((step) => !isLookup(step)) ?? own.at(-1);
  return { command, steps, aim, onlyLooks: steps.every(isLookup) };
}

/** Whether `later` does what `failed` was meant to do, as it was or with another wrapper, program or option. */
export function isRetry({ aim }: Attempt, later: Attempt): boolean {
  return aim !== undefined && later.steps.some((step) => isVariant(aim, step));
}

function isVariant(failed: string[], later: string[]): boolean {
  const added = later.filter((word) => !failed.includes(word));
  if (added.length === 0) return later[0] === failed[0] && (later.length > 1 || failed.length === 1);
  const operands = failed.slice(1).filter((word) => !word.startsWith("-"));
  const kept = operands.length > 0 ? operands : failed.slice(0, 1);
  if (!kept.every((word) => later.includes(word))) return false;
  if (isLookup(later) !== isLookup(failed) || later.includes("--help")) return false;
  const trailing = later.slice(later.indexOf(kept[0] ?? "") + 1);
  // After a bare program such as `make`, a word names another task.
  if (operands.length === 0 && /^[^-]/.test(trailing[0] ?? "")) return false;
  // That a few of the tests pass says nothing about those that failed.
  return !CHECKS.test(failed.join(" ")) || !trailing.some((word) => added.includes(word) && NARROWS.test(word));
}
