import type { Store } from "../../store/db/store.ts";
import { lengthOfPosting, newestWithAll, postings, seqOfPosting } from "../../store/indexes/keyword-index.ts";
import { entriesOn, type Shelf } from "../../store/indexes/shelves.ts";

// BM25's saturation and length normalisation.
const K1 = 1.2;
const B = 0.6;

/** On one shelf, a word with more postings than this is too common to tell entries apart, and is dropped. */
const COMMON = { share: 0.04, atLeast: 2000, atMost: 20_000 };
/** Bounds the cost of a query with many words. The rarest are scored first. */
const MAX_SCORED_POSTINGS = 40_000;

export interface KeywordMatch {
  seq: number;
  /** BM25, where 1 is an entry of average length that has each term once. */
  score: number;
  /** The share of the query's terms that the entry has, each weighted by its rarity. */
  coverage: number;
}

interface TermPostings {
  term: string;
  shelf: Shelf;
  /** Empty for a common term. */
  list: number[];
  isCommon: boolean;
  /** How many entries have the term. */
  holders: number;
}

/**
 * Finding out that a word is common costs more than scoring a rare one, and the same words come in query after query.
 * So a process that stays remembers them, by `term@shelf`, until the shelf's size has changed by this share.
 */
const COMMON_UNTIL_CHANGE = 0.02;
const knownCommon = new WeakMap<Store, Map<string, { entries: number; holders: number }>>();

export interface KeywordMatches {
  /** By `seq`. */
  matches: Map<number, KeywordMatch>;
  /** Each term's share of the query, by its rarity. */
  weights: Map<string, number>;
}

/** Scores every entry on the shelves that has a term of the query, leaving out terms that are too common. */
export function matchKeywords(store: Store, terms: string[], shelves: Shelf[]): KeywordMatches {
  const total = entriesOn(shelves);
  const found = terms.map((term) => shelves.map((shelf) => readPostings(store, term, shelf)));
  const rarity = new Map(terms.map((term, index) => [term, inverseFrequency(found[index] ?? [], total)]));
  const queryWeight = [...rarity.values()].reduce((sum, weight) => sum + weight, 0);
  const weights = new Map(terms.map((term) => [term, (rarity.get(term) ?? 0) / queryWeight]));
  const matches = new Map<number, KeywordMatch>();

  const all = found.flat();
  let budget = MAX_SCORED_POSTINGS;
  for (const { term, shelf, list } of all
    .filter(({ isCommon }) => !isCommon)
    .sort((a, b) => a.list.length - b.list.length)) {
    budget -= list.length;
    if (budget < 0) break;
    accumulate(matches, list, shelf, weights.get(term) ?? 0);
  }
  // Where all of the query's words are common, the newest entries that have them all are taken.
  for (const shelf of shelves) {
    const present = all.filter((postings) => postings.shelf === shelf && postings.holders > 0);
    if (present.length === 0 || present.some(({ isCommon }) => !isCommon)) continue;
    const common = present.map(({ term }) => term);
    const weight = common.reduce((sum, term) => sum + (weights.get(term) ?? 0), 0);
    accumulate(matches, newestWithAll(store, common, shelf.seq, COMMON.atLeast), shelf, weight);
  }
  return { matches, weights };
}

function readPostings(store: Store, term: string, shelf: Shelf): TermPostings {
  const { seq, entries } = shelf;
  const common = knownCommon.getOrInsertComputed(store, () => new Map());
  const known = common.get(`${term}@${seq}`);
  if (known && Math.abs(known.entries - entries) < COMMON_UNTIL_CHANGE * entries) {
    return { term, shelf, list: [], isCommon: true, holders: known.holders };
  }
  const limit = Math.ceil(Math.min(Math.max(entries * COMMON.share, COMMON.atLeast), COMMON.atMost));
  const list = postings(store, term, seq, limit);
  let distinct = 0;
  for (let index = 0; index < list.length; index++) if (list[index] !== list[index - 1]) distinct++;
  if (list.length < limit) return { term, shelf, list, isCommon: false, holders: distinct };
  // A common word's list was cut short, so its true length is estimated.
  const holders = Math.min(4 * distinct, entries);
  common.set(`${term}@${seq}`, { entries, holders });
  return { term, shelf, list: [], isCommon: true, holders };
}

function inverseFrequency(found: TermPostings[], total: number): number {
  const holders = found.reduce((sum, each) => sum + each.holders, 0);
  return Math.log(1 + (Math.max(total - holders, 0) + 0.5) / (holders + 0.5));
}

function accumulate(matches: Map<number, KeywordMatch>, list: number[], shelf: Shelf, weight: number): void {
  const averageLength = shelf.terms / shelf.entries || 1;
  for (let index = 0; index < list.length; ) {
    const posting = list[index] as number;
    let repeats = 0;
    for (; list[index] === posting; index++) repeats++;
    const damping = K1 * (1 - B + (B * lengthOfPosting(posting)) / averageLength);
    const score = (weight * repeats * (K1 + 1)) / (repeats + damping);
    const seq = seqOfPosting(posting);
    const match = matches.get(seq);
    if (match) {
      match.score += score;
      match.coverage += weight;
    } else matches.set(seq, { seq, score, coverage: weight });
  }
}

/** The best `limit` matches that `accept` lets through, without sorting them all. */
export function bestMatches(
  matches: Map<number, KeywordMatch>,
  limit: number,
  accept?: (seq: number) => boolean,
): KeywordMatch[] {
  let best: KeywordMatch[] = [];
  let bar = 0;
  const trim = (): KeywordMatch[] => best.sort((a, b) => b.score - a.score || b.seq - a.seq).slice(0, limit);
  for (const match of matches.values()) {
    if (match.score < bar || (accept && !accept(match.seq))) continue;
    if (best.push(match) < 2 * limit) continue;
    best = trim();
    bar = best.at(-1)?.score ?? 0;
  }
  return trim();
}
