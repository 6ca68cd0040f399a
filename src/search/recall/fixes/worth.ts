// Decides which earlier failures have something to say about a new one.

import { TELLS, tellingOf } from "../../../agents/transcripts/error-lines.ts";
import { DAY_MS } from "../../../base/time.ts";
import { isAboutTheCode } from "../../../knowledge/sessions/failures/kinds.ts";
import { signatureOf } from "../../../knowledge/sessions/failures/signature.ts";
import { type Remark, strengthOf } from "./explanation.ts";
import type { Match } from "./match.ts";
import { hasCommand, type Remedy } from "./remedy.ts";
import { isParticular } from "./words.ts";

const HALF_WORTH_MS = 30 * DAY_MS;
/** The score of a sentence that follows at once, gives a cause and names the error. */
const CONVINCING = 3.5;
const DISTINCTIVE = { words: 3, letters: 14 };
const SAME_THROUGHOUT = 0.8;
/** Says that a test fails for a reason that is still there. */
const STANDING = /pre-?existing|flak[yi]|unrelated|not related|known (?:issue|failure)|\brequires?\b|environment/i;

export interface Fix extends Match {
  remedy: Remedy;
  remarks: Remark[];
}

/** A red test or a type error that only resembles an earlier one has a cause of its own. */
export function isWorthSaying(fix: Fix): boolean {
  const { remedy, remarks, failure, shared, isExact, score } = fix;
  const isExplained = strengthOf(remarks) >= CONVINCING;
  const isDistinctive = isExact && shared.some(isMoreThanStockPhrase);
  const telling = Math.max(...shared.map(tellingOf));
  if (hasOwnMessage(fix)) {
    if (!failure.end) return isDistinctive && (hasCommand(remedy) || isExplained);
    return hasCommand(remedy) || isExplained || (telling === TELLS.error && remedy.edited.length > 0);
  }
  // A formatter, a generator or a build flag mends the next one too.
  if (failure.end && hasCommand(remedy) && remedy.edited.length === 0) return isExact;
  if (!isDistinctive || telling === TELLS.nothing) return false;
  const isUnmended = remedy.edited.length === 0 && remarks.some(({ text }) => STANDING.test(text));
  const isKnownRule = failure.end && telling === TELLS.error && remarks.some(({ named }) => named >= 2);
  return isUnmended || isKnownRule || (score >= SAME_THROUGHOUT && isExplained);
}

/** It has several particular words, or one long name such as a test's. */
function isMoreThanStockPhrase(line: string): boolean {
  const words = [...new Set(signatureOf(line).filter(isParticular))];
  return words.length >= DISTINCTIVE.words || words.some(({ length }) => length >= DISTINCTIVE.letters);
}

/** Whether what came again is more than a red test or a finding in the code. */
export function hasOwnMessage({ shared, failure }: Match): boolean {
  const messages = shared.filter((line) => tellingOf(line) >= TELLS.complaint);
  if (messages.length > 0) return !messages.every(isAboutTheCode);
  return failure.error.every((line) => tellingOf(line) === TELLS.nothing);
}

/** Of fixes with one remedy. It counts for more if it often worked, and did so lately, and if it can simply be run. */
export function worthOf(group: Fix[]): number {
  const confirmations = group.map(({ entry, failure, remedy, score }) => {
    const use = hasCommand(remedy) ? 1 : remedy.edited.length > 0 ? 0.5 : 0.02;
    return (score * use * (failure.end ? 1 : 0.5)) / (1 + (Date.now() - entry.created_at) / HALF_WORTH_MS);
  });
  return confirmations.reduce((sum, each) => sum + each, 0);
}
