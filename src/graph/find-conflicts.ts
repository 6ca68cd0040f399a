import { newestWithAll, seqOfPosting } from "../catalog/keyword-index.ts";
import { type Entry, groupOf } from "../memory/entry.ts";
import { entriesBySeq } from "../memory/lookup.ts";
import type { Store } from "../store/store.ts";
import { judgePair, type Suspicion } from "./judge-pair.ts";
import { rivalsOf } from "./rivals.ts";
import { statementOf } from "./statement.ts";

/** Together these bound what a save pays, whatever the size of the store. */
const MAX_TERMS = 6;
const POSTINGS_PER_TERM = 32;
const MAX_CANDIDATES = 5;
/** More matches than this are a series written from one template, not a disagreement. */
const MAX_SUSPICIONS = 3;

/** Two standing notes that should not both stand. A `contradiction` was declared with a link; the rest are guesses. */
export interface Conflict {
  kind: Suspicion | "contradiction";
  older: Entry;
  newer: Entry;
}

export interface Candidate {
  entry: Entry;
  /** In meaning, from 0 (merely related, or unknown) to 1. */
  closeness: number;
}

export function suspicionsAmong(
  entry: Entry,
  candidates: Candidate[],
  statement = statementOf(entry.text),
): Conflict[] {
  if (!canConflict(entry)) return [];
  const found = candidates.flatMap(({ entry: other, closeness }) => {
    // Two keys are the writer's word that these are two things.
    if (!canConflict(other) || (entry.key && other.key && entry.key !== other.key)) return [];
    const { older, newer } = byAge(entry, other);
    const theirs = statementOf(other.text);
    const kind = older === entry ? judgePair(statement, theirs, closeness) : judgePair(theirs, statement, closeness);
    return kind ? [{ kind, older, newer }] : [];
  });
  return found.length > MAX_SUSPICIONS ? [] : found;
}

/** The notes on the same shelf that share most of a sample of the note's words, or name what it would replace. */
export function alikeInWords(store: Store, entry: Entry, statement = statementOf(entry.text)): Candidate[] {
  const votes = new Map<number, number>();
  const vote = (postings: number[]): void => {
    const weight = 1 / Math.log2(2 + postings.length);
    for (const seq of postings.map(seqOfPosting)) votes.set(seq, (votes.get(seq) ?? 0) + weight);
  };
  const plain = new Set(statement.words.filter(({ isAmount }) => !isAmount).map(({ term }) => term));
  const terms = [...new Set([...statement.abandoned, ...plain])].slice(0, MAX_TERMS);
  const common = terms.filter((term) => {
    const postings = newestWithAll(store, [term], entry.shelf, POSTINGS_PER_TERM);
    vote(postings);
    return postings.length === POSTINGS_PER_TERM;
  });
  // The newest holders of a common word need not include the one we want, but those of several will.
  if (common.length > 1 && terms.length - common.length < 3) {
    vote(newestWithAll(store, common, entry.shelf, MAX_CANDIDATES));
  }
  const choice = terms.length <= 2 ? terms.find((term) => rivalsOf(term).length > 0) : undefined;
  for (const rival of rivalsOf(choice ?? "")) vote(newestWithAll(store, [rival], entry.shelf, POSTINGS_PER_TERM));
  votes.delete(entry.seq);
  const best = [...votes].sort((a, b) => b[1] - a[1] || b[0] - a[0]).slice(0, MAX_CANDIDATES);
  return entriesBySeq(
    store,
    best.map(([seq]) => seq),
  ).map((other) => ({ entry: other, closeness: 0 }));
}

/** Maps and pages describe an area each, and resemble one another by design. */
export function canConflict({ kind, state }: Entry): boolean {
  return state === "active" && groupOf(kind) === "notes" && kind !== "map" && kind !== "page";
}

/** By when they were first written: pinning or tagging an old note does not make it the newer. */
export function byAge(one: Entry, other: Entry): { older: Entry; newer: Entry } {
  const isOlder = (one.created_at - other.created_at || one.seq - other.seq) < 0;
  return isOlder ? { older: one, newer: other } : { older: other, newer: one };
}
