import { newestWithAll, postings, seqOfPosting } from "../catalog/keyword-index.ts";
import { termsOf } from "../catalog/terms.ts";
import { type Entry, groupOf } from "../memory/entry.ts";
import { entriesBySeq } from "../memory/lookup.ts";
import type { Store } from "../store/store.ts";
import { judgePair, type Suspicion } from "./judge-pair.ts";
import { rivalsOf } from "./rivals.ts";
import { type Statement, statementOf } from "./statement.ts";

/** Together these bound what a save pays, whatever the size of the store. */
const MAX_TERMS = 4;
const OPENING_TERMS = 3;
const POSTINGS_PER_TERM = 100;
const MAX_CANDIDATES = 4;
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
  const terms = sampleOf(statement);
  const votes = new Map<number, number>();
  const vote = (holders: number[], weight: number): void => {
    for (const posting of new Set(holders)) {
      votes.set(seqOfPosting(posting), (votes.get(seqOfPosting(posting)) ?? 0) + weight);
    }
  };
  const common = terms.filter((term) => {
    const holders = postings(store, term, entry.shelf, POSTINGS_PER_TERM);
    if (holders.length < POSTINGS_PER_TERM) vote(holders, statement.abandoned.has(term) ? 2 : 1);
    return holders.length === POSTINGS_PER_TERM;
  });
  // Common words say little one by one, but few notes have them all.
  if (2 * common.length > terms.length) {
    const withAll = newestWithAll(store, common, entry.shelf, MAX_CANDIDATES);
    vote(withAll, common.length);
    if (withAll.length === MAX_CANDIDATES) vote(withSameOpening(store, entry), MAX_TERMS);
  }
  // "We use pnpm" shares no telling word with "We use npm".
  const { words } = statement.lead ?? statement;
  const rivals = words.length <= 2 ? words.flatMap(({ term }) => rivalsOf(term)) : [];
  for (const rival of rivals) vote(newestWithAll(store, [rival], entry.shelf, MAX_CANDIDATES), MAX_TERMS);
  votes.delete(entry.seq);
  const needed = terms.length / 2;
  const best = [...votes]
    .filter(([, count]) => count >= needed)
    .sort((a, b) => b[1] - a[1] || b[0] - a[0])
    .slice(0, MAX_CANDIDATES);
  return entriesBySeq(
    store,
    best.map(([seq]) => seq),
  ).map((other) => ({ entry: other, closeness: 0 }));
}

function withSameOpening(store: Store, { text, shelf }: Entry): number[] {
  // Terms that stand together in one pair of quotes are a phrase to FTS5.
  const phrase = termsOf(text).slice(0, OPENING_TERMS).join(`@${shelf} `);
  return newestWithAll(store, [phrase], shelf, MAX_CANDIDATES);
}

/** The terms that an older note on the subject would also have: not the values, and the longer ones, as they are rarer. */
function sampleOf({ lead, words, abandoned }: Statement): string[] {
  const subject = (lead?.words ?? words).filter(({ isAmount, term }) => !isAmount && rivalsOf(term).length === 0);
  const opening = subject.slice(0, MAX_TERMS + 2).sort((a, b) => b.term.length - a.term.length);
  const terms = (opening.length > 0 ? opening : words).map(({ term }) => term);
  return [...new Set([...abandoned, ...terms])].slice(0, MAX_TERMS);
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
