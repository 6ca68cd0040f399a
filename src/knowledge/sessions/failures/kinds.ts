// Tells apart the failures that are not worth keeping, and those that only say that the code is not right yet.

import { onlyLooks } from "../../../agents/transcripts/command-steps.ts";
import { TELLS, tellingOf } from "../../../agents/transcripts/error-lines.ts";

const NOTHING_THERE = /no such file|(?<!command )not found$|does not exist|cannot access/i;
const ABOUT_THE_CODE =
  /^(?:\S+ +){0,2}\S+\.\w+(?::\[?\d+|\(\d+,\d+\))|^\d+:\d+ |\berror\[E\d+\]|\b[aA]ssert|\bexpect\(|^Error(?: Trace:|:\s+(?:Not equal|Should))|\bCONFLICT\b|\bFAIL(?:ED)?\b|\(fail\)|[×✗✖✕●] /;

/** A lookup that finds nothing has answered its question. One with a wrong option has failed. */
export function isFruitlessLookup(command: string, error: string[]): boolean {
  return onlyLooks(command) && error.every((line) => tellingOf(line) < TELLS.complaint || NOTHING_THERE.test(line));
}

/** Whether a line is a compiler's or a linter's finding, a failed test or a merge conflict. */
export function isAboutTheCode(line: string): boolean {
  return ABOUT_THE_CODE.test(line) && tellingOf(line) !== TELLS.place;
}
