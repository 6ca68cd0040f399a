import { rivalsOf } from "./rivals.ts";
import { isAssigned, type Statement, type Word } from "./statement.ts";

export type Suspicion = "duplicate" | "replacement";

/** How close in meaning two notes must be, from 0 (merely related) to 1, before looser wording is let through. */
const CLOSE = { duplicate: 0.8, replacement: 0.5 };

interface Comparison {
  older: Statement;
  newer: Statement;
  shared: Word[];
  /** The words that only the older note has, and those that only the newer has. */
  gone: Word[];
  come: Word[];
  closeness: number;
}

/**
 * Whether the newer note seems to repeat or replace the older. Embeddings cannot tell "the read timeout is 30 s" from
 * "the write timeout is 60 s" or "the read timeout is 60 s", so the words decide, and `closeness` only relaxes them.
 */
export function judgePair(older: Statement, newer: Statement, closeness = 0): Suspicion | undefined {
  const shared = older.words.filter(({ term }) => newer.terms.has(term));
  const gone = older.words.filter(({ term }) => !newer.terms.has(term));
  const come = newer.words.filter(({ term }) => !older.terms.has(term));
  const pair = { older, newer, shared, gone, come, closeness };
  const mayReplace = older.isShort && newer.isShort && !newer.tellsOfAddition;
  if (mayReplace && REPLACEMENTS.some((rule) => rule(pair))) return "replacement";
  return repeats(pair) ? "duplicate" : undefined;
}

const REPLACEMENTS = [changesValue, reverses, abandons, reassigns, announcesChange];

/** "The timeout is 30 seconds", then "The timeout is 2 minutes"; "We use npm", then "We use pnpm". */
function changesValue({ older, newer, shared, gone, come, closeness }: Comparison): boolean {
  const isValue = (others: Word[]) => (word: Word) =>
    others.some((other) => (word.isAmount && other.isAmount) || rivalsOf(word.term).includes(other.term));
  const [was, is] = [gone.filter(isValue(come)), come.filter(isValue(gone))];
  if (was.length === 0 || is.some(({ isDenied }) => isDenied !== was[0]?.isDenied)) return false;
  // "Ticket 12 is done" and "Ticket 13 is done" are about two things.
  if (was.some((word) => word.isAmount && isLabel(word, older))) return false;
  const [lost, added] = [gone.length - was.length, come.length - is.length];
  if (lost + added === 0) return shared.length > 0 || !was[0]?.isAmount;
  if (newer.tellsOfChange || closeness >= CLOSE.replacement) {
    if (lost === 0 && shared.length >= 2 && (newer.tellsOfChange || sharesOpening(older, newer))) return true;
  }
  // The newer may go on to give a reason, but must not narrow the subject.
  return (
    lost === 0 &&
    newer.words.slice(0, older.words.length).every((word) => is.includes(word) || older.terms.has(word.term)) &&
    givesReason(newer, older.words.length)
  );
}

function isLabel(word: Word, { words }: Statement): boolean {
  const position = words.indexOf(word);
  return (
    position <= 1 &&
    word.after === "" &&
    words.slice(position + 1).some(({ isAmount }) => !isAmount) &&
    /^(is|was|has|)$/.test(words[position + 1]?.after ?? "")
  );
}

function sharesOpening(older: Statement, newer: Statement): boolean {
  return older.terms.has(newer.words[0]?.term ?? "");
}

function givesReason({ words }: Statement, position: number): boolean {
  return !/^(for|in|on|when|if|during|with|at)$/.test(words[position]?.after ?? "");
}

/** "Always squash", then "Never squash"; "tabs over spaces", then "spaces over tabs". */
function reverses({ older, newer, shared, gone, come }: Comparison): boolean {
  if (gone.length > 0 || shared.length === 0) return false;
  if (come.length === 0 && swapsSides(older, newer)) return true;
  return (come.length === 0 || newer.tellsOfChange) && differsInDenial(older, newer);
}

function swapsSides(older: Statement, newer: Statement): boolean {
  const sides = ({ words }: Statement): (string | undefined)[] => {
    const pivot = words.findIndex(({ term }) => /^(over|befor|after)$/.test(term));
    return pivot > 0 ? [words[pivot - 1]?.term, words[pivot]?.term, words[pivot + 1]?.term] : [];
  };
  const before = sides(older);
  return before.length > 0 && before[0] !== before[2] && Bun.deepEquals(before, sides(newer).reverse());
}

function differsInDenial(older: Statement, newer: Statement): boolean {
  const denies = (one: Statement, other: Statement): boolean =>
    one.words.some(({ term, isDenied }) => isDenied && other.terms.has(term));
  return denies(older, newer) !== denies(newer, older);
}

/** "Jobs use Celery", then "We replaced Celery with Dramatiq for jobs". */
function abandons({ older, newer, shared, gone, closeness }: Comparison): boolean {
  const given = shared.filter(
    ({ term, isDenied }) => newer.abandoned.has(term) && !isDenied && !older.abandoned.has(term),
  );
  if (given.length === 0 || (older.tellsOfChange && gone.length > 0)) return false;
  // A note that already names the new choice knows of the change.
  if (given.some(({ term }) => rivalsOf(term).some((rival) => older.terms.has(rival) && !newer.abandoned.has(rival))))
    return false;
  return gone.length <= (closeness >= CLOSE.replacement ? 2 : 1);
}

/** "The config file is settings.ini", then "The config file is settings.toml". */
function reassigns({ older, newer, shared, gone, come }: Comparison): boolean {
  const length = older.words.findIndex(({ term }, position) => newer.words[position]?.term !== term);
  const [was, is] = [older.words[length], newer.words[length]];
  if (length < 2 || !was || !is || was.after !== is.after || !isAssigned(was)) return false;
  const [tailWas, tailIs] = [older.words.slice(length), newer.words.slice(length)];
  const isOneName = (tail: Word[]): boolean =>
    tail.length <= 4 && tail.some(({ isName }) => isName) && tail.slice(1).every(({ after }) => after === "");
  return gone.length > 0 && come.length > 0 && shared.length >= 2 && isOneName(tailWas) && isOneName(tailIs);
}

/** "Deploys go through Jenkins", then "Deploys now go through Buildbot". */
function announcesChange({ older, newer, shared, gone, come }: Comparison): boolean {
  if (!newer.tellsOfChange || gone.length === 0 || come.length === 0 || shared.length < 2) return false;
  const opening = older.words.slice(0, shared.length);
  return (
    gone.length <= shared.length && opening.every(({ term }) => newer.terms.has(term)) && sharesOpening(older, newer)
  );
}

function repeats({ older, newer, shared, gone, come, closeness }: Comparison): boolean {
  const differing = [...gone, ...come];
  if (shared.length === 0 || differsInDenial(older, newer)) return false;
  const share = differing.length / (shared.length + differing.length);
  if (!older.isShort && !newer.isShort) return share <= 0.1;
  if (differing.some(({ isAmount, isName, term }) => isAmount || isName || rivalsOf(term).length > 0)) return false;
  // One word for another is how parallel notes differ, so that takes meaning to settle.
  if (gone.length === 0 || come.length === 0) return share <= (closeness >= CLOSE.duplicate ? 0.5 : 0.25);
  return closeness >= CLOSE.duplicate && share <= 0.5;
}
