import { alternativesTo } from "./alternatives.ts";
import { admitsMany, refillsSlot } from "./slots.ts";
import type { Statement, Word } from "./statement.ts";

export type Suspicion = "duplicate" | "replacement";

/** The closeness in meaning, from 0 (merely related) to 1, from which two notes may differ more in their words. */
const CLOSE = { duplicate: 0.8, replacement: 0.5 };
/** The words after one of these say where a statement holds. */
const NARROWS = /^(for|in|on|when|if|during|at)$/;

interface Comparison {
  older: Statement;
  newer: Statement;
  shared: Word[];
  /** The words that only the older note has, and those that only the newer has. */
  removed: Word[];
  added: Word[];
  closeness: number;
}

/**
 * Whether the newer note seems to repeat or replace the older. Embeddings cannot tell "the read timeout is 30 s" from
 * "the write timeout is 60 s" or "the read timeout is 60 s", so the words decide, and `closeness` only relaxes them.
 */
export function judgePair(older: Statement, newer: Statement, closeness = 0): Suspicion | undefined {
  const whole = compare(older, newer, closeness);
  if (replaces(whole)) return "replacement";
  if (repeats(whole)) return "duplicate";
  if (!older.lead && !newer.lead) return undefined;
  return replaces(compare(older.lead ?? older, newer.lead ?? newer, closeness)) ? "replacement" : undefined;
}

function compare(older: Statement, newer: Statement, closeness: number): Comparison {
  const shared = older.words.filter(({ term }) => newer.terms.has(term));
  const removed = older.words.filter(({ term }) => !newer.terms.has(term));
  const added = newer.words.filter(({ term }) => !older.terms.has(term));
  return { older, newer, shared, removed, added, closeness };
}

function replaces(pair: Comparison): boolean {
  if (!pair.older.isShortProse || !pair.newer.isShortProse || pair.newer.tellsOfAddition) return false;
  return [changesValue, reverses, abandons, reassigns, announcesChange].some((rule) => rule(pair));
}

/** "The timeout is 30 seconds", then "The timeout is 2 minutes"; "We use npm", then "We use pnpm". */
function changesValue({ older, newer, shared, removed, added, closeness }: Comparison): boolean {
  const opposedIn = (others: Word[]) => (word: Word) =>
    others.some((other) => (word.isAmount && other.isAmount) || alternativesTo(word.term).includes(other.term));
  const was = removed.filter(opposedIn(added));
  const is = added.filter(opposedIn(removed));
  const [value] = was;
  if (!value || was.length < removed.length || is.some(({ isDenied }) => isDenied !== value.isDenied)) return false;
  if (value.isAmount && (shared.length === 0 || isLabel(value, older))) return false;
  // Rivals can both be supported, and both be ruled out.
  const isOneOfMany = value.isDenied || admitsMany(older.words.slice(0, older.words.indexOf(value)));
  if (!value.isAmount && isOneOfMany && !newer.tellsOfChange) return false;
  if (is.length === added.length) return true;
  // The newer note says more. That may be a reason, but must not be another subject or a narrower one.
  if (shared.length >= 2 && newer.tellsOfChange) return true;
  const isFamiliar = (word: Word): boolean => is.includes(word) || older.terms.has(word.term);
  const opening = closeness >= CLOSE.replacement && shared.length >= 2 ? 2 : older.words.length;
  const firstNew = newer.words.find((word) => !isFamiliar(word));
  return newer.words.slice(0, opening).every(isFamiliar) && !NARROWS.test(firstNew?.after ?? "");
}

/** "Ticket 12 is done" and "Ticket 13 is done" are about two things. */
function isLabel(amount: Word, { words }: Statement): boolean {
  const position = words.indexOf(amount);
  const following = words[position + 1];
  return position <= 1 && amount.after === "" && following !== undefined && !following.isAmount;
}

/** "Always squash", then "Never squash"; "tabs over spaces", then "spaces over tabs". */
function reverses({ older, newer, shared, removed, added }: Comparison): boolean {
  if (removed.length > 0 || shared.length === 0) return false;
  if (added.length === 0 && swapsSides(older, newer)) return true;
  return (added.length === 0 || newer.tellsOfChange) && differsInDenial(older, newer);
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
function abandons({ older, newer, shared, removed, closeness }: Comparison): boolean {
  const stillHeld = ({ term, isDenied }: Word): boolean => newer.abandoned.has(term) && !isDenied;
  if (older.tellsOfChange || !shared.some(stillHeld)) return false;
  // The older note's other words must be about the same subject, unless it has none besides the abandoned name.
  const context = shared.filter(({ term }) => !newer.abandoned.has(term)).length;
  const namesSuccessor = [...newer.abandoned]
    .flatMap(alternativesTo)
    .some((alternative) => newer.terms.has(alternative));
  return (
    removed.length <= Math.min(context, 2) + Number(namesSuccessor || (closeness >= CLOSE.replacement && context > 0))
  );
}

/** "We deploy on Heroku", then "We deploy on Render". */
function reassigns({ older, newer }: Comparison): boolean {
  return refillsSlot(older, newer);
}

/** "Deploys go through Jenkins", then "Deploys now go through Buildbot". */
function announcesChange({ older, newer, removed, added }: Comparison): boolean {
  if (!newer.tellsOfChange || older.tellsOfEvent || removed.length === 0 || added.length === 0) return false;
  const opening = older.words.findIndex(({ term }, position) => newer.words[position]?.term !== term);
  return opening >= 2 && removed.length <= (opening > 2 ? 4 : 2);
}

function repeats({ older, newer, shared, removed, added, closeness }: Comparison): boolean {
  const differing = [...removed, ...added];
  if (shared.length === 0 || differsInDenial(older, newer) || swapsRoles(older, newer)) return false;
  const share = differing.length / (shared.length + differing.length);
  if (differing.some(({ isAmount, isName, term }) => isAmount || isName || alternativesTo(term).length > 0))
    return false;
  if (!older.isShortProse || !newer.isShortProse) return share <= 0.05;
  if (closeness >= CLOSE.duplicate) return share <= 0.5;
  // Notes on parallel subjects differ by a swapped word, so without closeness in meaning, words may only be added or
  // dropped.
  return (removed.length === 0 || added.length === 0) && share <= 0.25;
}

/** "The API calls the worker" is not "The worker calls the API". */
function swapsRoles({ words }: Statement, other: Statement): boolean {
  const moved = [...words.keys()].filter((position) => words[position]?.term !== other.words[position]?.term);
  const [one = 0, two = 0] = moved;
  return (
    moved.length === 2 && words[one]?.term === other.words[two]?.term && (two > one + 1 || words[two]?.after === "to")
  );
}
