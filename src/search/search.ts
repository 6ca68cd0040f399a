import type { Settings } from "../base/settings.ts";
import { entriesOn, type Scope, shelvesIn } from "../catalog/shelves.ts";
import type { Entry } from "../memory/entry.ts";
import { acceptor, type Filter } from "../memory/filter.ts";
import { entryBySeq } from "../memory/lookup.ts";
import type { Store } from "../store/store.ts";
import { type Candidate, loadCandidates } from "./candidates.ts";
import { rankCode } from "./code-stage.ts";
import { fuse, type Scale, withoutNoise } from "./fusion.ts";
import { bestMatches, matchKeywords } from "./keywords.ts";
import { nearestInMeaning, type Patience } from "./meaning.ts";
import { parseQuery, type Query } from "./query.ts";

/** Each signal offers at least this many entries, so that the other can lift one from well below the cut. */
const MIN_CANDIDATES = 60;

export interface SearchRequest {
  query: string;
  scope: Scope;
  filter?: Filter;
  limit: number;
  patience: Patience;
}

export interface Hit extends Candidate {
  entry: Entry;
}

export interface Found {
  query: Query;
  hits: Hit[];
  /** How many entries were searched. */
  entries: number;
  /** What the hits' similarities mean, for `closeness`. */
  scale?: Scale;
  /** Why only keywords were used, if so. */
  keywordsOnly?: string;
}

/** The one search: keywords here while the worker scans vectors, then both signals fused. */
export async function search(store: Store, settings: Settings, request: SearchRequest): Promise<Found> {
  const query = parseQuery(request.query);
  const shelves = shelvesIn(store, request.scope);
  const selection = { shelves: shelves.map(({ seq }) => seq), filter: request.filter ?? {} };
  const depth = Math.max(request.limit, MIN_CANDIDATES);

  const asked = nearestInMeaning(settings, { text: query.text, selection, limit: depth }, request.patience);
  const matches = matchKeywords(store, query.terms, shelves);
  const byKeyword = bestMatches(matches, depth, acceptor(store, selection));
  const meaning = await asked;
  const nearest = "hits" in meaning ? meaning : undefined;

  // Punctuation alone means nothing, whatever vector the model gives it.
  const byMeaning = query.terms.length > 0 ? (nearest?.hits ?? []) : [];
  const seqs = new Set([...byKeyword.map(({ seq }) => seq), ...byMeaning.map(({ key }) => key)]);
  // The worker may not have heard yet that an entry was archived or moved.
  const current = loadCandidates(store, [...seqs], { matches, nearest }).filter(({ shelf }) =>
    selection.shelves.includes(shelf),
  );
  const candidates = nearest ? withoutNoise(current, nearest.similarity, entriesOn(shelves)) : current;
  fuse(candidates, nearest?.similarity);
  rankCode(store, query, candidates);

  const hits = candidates
    .sort((a, b) => b.score - a.score || b.updated_at - a.updated_at || b.seq - a.seq)
    .slice(0, request.limit)
    .flatMap((candidate) => {
      const entry = entryBySeq(store, candidate.seq);
      return entry ? [{ ...candidate, entry }] : [];
    });
  return {
    query,
    hits,
    entries: entriesOn(shelves),
    scale: nearest?.similarity,
    keywordsOnly: "unavailable" in meaning ? meaning.unavailable : undefined,
  };
}
