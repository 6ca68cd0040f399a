// Picks out, from all that followed a failure, what made it pass.

import { isLookup, stepsOf } from "../../../agents/transcripts/command-steps.ts";
import { TELLS, tellingOf } from "../../../agents/transcripts/error-lines.ts";
import type { Failure } from "../../../knowledge/sessions/failures/failure.ts";
import { isAboutTheCode } from "../../../knowledge/sessions/failures/kinds.ts";
import { signatureOf, wordsOf } from "../../../knowledge/sessions/failures/signature.ts";
import { isParticular } from "./words.ts";

/** Steps that check or record work, and so cannot have mended anything. */
const MENDS_NOTHING =
  /\bgit (?:add|commit|push|stash)\b|\b(?:test|pytest|jest|vitest|rspec|lint|vet|check|typecheck|clippy|tsc|verify)\b(?!.*(?:fix|write))|^go build|--(?:help|version)\b|^\S+ -[ce] /;
/** Overriding a safeguard may have been right once. It is not something to suggest. */
const BYPASS = /--no-verify|\bpush\b.* (?:-f\b|--force)|\breset --hard|\bstash &&.*(?:test|lint|check)/;
const PROSE_FILE = /\.(?:md|mdx|rst)$|^[/~]/;

export interface Remedy {
  /** Commands that had to run first. */
  ran: string[];
  edited: string[];
  /** The command that worked in place of the failed one. */
  instead?: string;
}

export function remedyOf({ command, error, steps, end }: Failure): Remedy {
  const done = (did: string): string[] => steps.filter((step) => step.did === did).map(({ what }) => what);
  if (BYPASS.test(end?.command ?? "") && !BYPASS.test(command)) return { ran: [], edited: [] };
  if (!end) return { ran: [], edited: [], instead: replacementOf(command, error, done("ran")) };
  const edited = done("edited").filter((path) => !PROSE_FILE.test(path));
  const ran = done("ran").filter((other) => stepsOf(other).some((step) => mayMend(step)));
  // After an edit or another command, a difference in the command is most likely by chance.
  const isOther = edited.length + ran.length === 0 && differs(command, end.command);
  return { ran, edited, instead: isOther ? end.command : undefined };
}

/** Whether the later command does something that the failed one did not, or leaves out a change of folder. */
function differs(failed: string, later: string): boolean {
  const [before = [], after = []] = [failed, later].map((command) => stepsOf(command).map(String));
  const isMove = (step: string): boolean => step.startsWith("cd,");
  return after.some((step) => !before.includes(step)) || before.some(isMove) !== after.some(isMove);
}

function mayMend(step: string[]): boolean {
  return !isLookup(step) && ![MENDS_NOTHING, BYPASS].some((pattern) => pattern.test(step.join(" ")));
}

/**
 * A command that was never tried again may have been dropped for another: the next, if that is about the same things
 * or about what the error names, or a later one with an option that the error asked for.
 */
function replacementOf(command: string, error: string[], later: string[]): string | undefined {
  const aim = (text: string): string[] => stepsOf(text).find((step) => !isLookup(step)) ?? [];
  const operands = (step: string[]): Set<string> => new Set(wordsOf(step.slice(1).join(" ")).filter(isParticular));
  const failed = aim(command);
  const messages = error.filter((line) => tellingOf(line) >= TELLS.complaint && !isAboutTheCode(line));
  const mentioned = new Set(messages.flatMap(signatureOf));
  const isAskedFor = (word: string): boolean =>
    word.startsWith("--") && !failed.includes(word) && mentioned.has(word.slice(2));
  return later.find((other, index) => {
    const step = aim(other);
    if (BYPASS.test(other)) return false;
    const isSameProgram = step[0] === failed[0];
    if (isSameProgram && step[1] === failed[1] && step.some(isAskedFor)) return true;
    if (index > 0 || !mayMend(step)) return false;
    const named = operands(step);
    return named.intersection(mentioned).size >= 2 || (isSameProgram && !named.isDisjointFrom(operands(failed)));
  });
}

export function hasCommand({ ran, instead }: Remedy): boolean {
  return instead !== undefined || ran.length > 0;
}

/** Equal for remedies that did the same. Empty if nothing was done. */
export function remedyKey({ ran, edited, instead }: Remedy): string {
  const commands = [...ran, instead ?? ""].flatMap(stepsOf).filter((step) => step[0] !== "cd" || ran.length === 0);
  return (commands.length > 0 ? commands.map((step) => step.slice(0, 3).join(" ")) : edited).join("\n");
}
