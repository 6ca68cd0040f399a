import { rivalsOf } from "./rivals.ts";
import type { Statement, Word } from "./statement.ts";

export type Suspicion = "duplicate" | "replacement";

/** How close in meaning two notes must be, from 0 (merely related) to 1, before looser wording is let through. */
const CLOSE = { duplicate: 0.8, replacement: 0.5 };
/** The word after one of these is the value of what came before. */
const ASSIGNS = /^(is|are|in|at|as|by)$/;
/** The words after one of these say where a statement holds. */
const NARROWS = /^(for|in|on|when|if|during|at)$/;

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
  const whole = compare(older, newer, closeness);
  if (replaces(whole)) return "replacement";
  if (repeats(whole)) return "duplicate";
  if (!older.lead && !newer.lead) return undefined;
  return replaces(compare(older.lead ?? older, newer.lead ?? newer, closeness)) ? "replacement" : undefined;
}

function compare(older: Statement, newer: Statement, closeness: number): Comparison {
  const shared = older.words.filter(({ term }) => newer.terms.has(term));
  const gone = older.words.filter(({ term }) => !newer.terms.has(term));
  const come = newer.words.filter(({ term }) => !older.terms.has(term));
  return { older, newer, shared, gone, come, closeness };
}

function replaces(pair: Comparison): boolean {
  if (!pair.older.isClaim || !pair.newer.isClaim || pair.newer.tellsOfAddition) return false;
  return [changesValue, reverses, abandons, reassigns, announcesChange].some((rule) => rule(pair));
}

/** "The timeout is 30 seconds", then "The timeout is 2 minutes"; "We use npm", then "We use pnpm". */
function changesValue({ older, newer, shared, gone, come, closeness }: Comparison): boolean {
  const opposedIn = (others: Word[]) => (word: Word) =>
    others.some((other) => (word.isAmount && other.isAmount) || rivalsOf(word.term).includes(other.term));
  const was = gone.filter(opposedIn(come));
  const is = come.filter(opposedIn(gone));
  const [value] = was;
  if (!value || was.length < gone.length || is.some(({ isDenied }) => isDenied !== value.isDenied)) return false;
  if (value.isAmount && (shared.length === 0 || isLabel(value, older))) return false;
  if (is.length === come.length) return true;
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
  const stillHeld = ({ term, isDenied }: Word): boolean => newer.abandoned.has(term) && !isDenied;
  if (older.tellsOfChange || !shared.some(stillHeld)) return false;
  // What is left must be about the same thing, or be nothing but the name.
  const context = shared.filter(({ term }) => !newer.abandoned.has(term)).length;
  const namesSuccessor = [...newer.abandoned].flatMap(rivalsOf).some((rival) => newer.terms.has(rival));
  return (
    gone.length <= Math.min(context, 2) + Number(namesSuccessor || (closeness >= CLOSE.replacement && context > 0))
  );
}

/** "The config file is settings.ini", then "The config file is settings.toml". */
function reassigns({ older, newer }: Comparison): boolean {
  const length = older.words.findIndex(({ term }, position) => newer.words[position]?.term !== term);
  const was = older.words.slice(length);
  const is = newer.words.slice(length);
  const isOneName = (tail: Word[]): boolean =>
    tail.length <= 4 && tail.at(-1)?.isName === true && tail.slice(1).every(({ after }) => after === "");
  if (length < 2 || !isOneName(was) || !isOneName(is) || was.at(-1)?.term === is.at(-1)?.term) return false;
  return was[0]?.after === is[0]?.after && ASSIGNS.test(was[0]?.after ?? "") && !older.tellsOfEvent;
}

/** "Deploys go through Jenkins", then "Deploys now go through Buildbot". */
function announcesChange({ older, newer, gone, come }: Comparison): boolean {
  if (!newer.tellsOfChange || older.tellsOfEvent || gone.length === 0 || come.length === 0) return false;
  const opening = older.words.findIndex(({ term }, position) => newer.words[position]?.term !== term);
  return opening >= 2 && gone.length <= (opening > 2 ? 4 : 2);
}

function repeats({ older, newer, shared, gone, come, closeness }: Comparison): boolean {
  const differing = [...gone, ...come];
  if (shared.length === 0 || differsInDenial(older, newer) || swapsRoles(older, newer)) return false;
  const share = differing.length / (shared.length + differing.length);
  if (differing.some(({ isAmount, isName, term }) => isAmount || isName || rivalsOf(term).length > 0)) return false;
  if (!older.isClaim || !newer.isClaim) return share <= 0.05;
  if (closeness >= CLOSE.duplicate) return share <= 0.5;
  // One word for another is how parallel notes differ, so that takes meaning to settle.
  return (gone.length === 0 || come.length === 0) && share <= 0.25;
}

/** "The API calls the worker" is not "The worker calls the API". */
function swapsRoles({ words }: Statement, other: Statement): boolean {
  const moved = [...words.keys()].filter((position) => words[position]?.term !== other.words[position]?.term);
  const [one = 0, two = 0] = moved;
  return (
    moved.length === 2 && words[one]?.term === other.words[two]?.term && (two > one + 1 || words[two]?.after === "to")
  );
}
