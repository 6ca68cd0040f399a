import { type Settings, settingsForProject } from "../../base/settings.ts";
import type { ModelCalls } from "../../models/embed/worker-calls.ts";
import type { Store } from "../../store/db/store.ts";
import { countEntries } from "../../store/entries/browse.ts";
import { type Filter, isNarrowing, selectionTest } from "../../store/entries/filter.ts";
import { parseQuery, type Query } from "../../store/indexes/query.ts";
import { entriesOn, type Scope, shelvesIn } from "../../store/indexes/shelves.ts";
import { projectBySeq } from "../../store/projects/projects.ts";
import { type Candidate, candidateLoader } from "./candidates.ts";
import { addBestOfFewNotes } from "./few-notes.ts";
import { fusionOf, type Scale, withoutNoise } from "./fusion.ts";
import { bestMatches, matchKeywords } from "./keywords.ts";
import { reasonFor, whyNotByMeaning } from "./meaning.ts";
import type { Weighed } from "./outcomes/weighed.ts";
import { runStages } from "./pipeline.ts";
import { type Hit, Ranking, type RankingContext } from "./ranking.ts";
import { weighPassages } from "./weigh-passages.ts";

/** Keywords and meaning each put forward at least this many entries, so that a stage can lift one from far down. */
const MIN_CANDIDATES = 60;

export interface SearchRequest {
  query: string;
  scope: Scope;
  filter?: Filter;
  limit: number;
  /** `modelClient`, or inside the worker its own functions. With none, the search goes by keywords. */
  worker: ModelCalls | undefined;
  /** Has a cross-encoder reorder the best hits. */
  rerank?: boolean;
  /** False gives old and new entries the same chance. */
  recency?: boolean;
  /** How many hits a person or an agent asked to see. Among few notes, the best are then given even if weak. */
  shown?: number;
  /** The recorded failures, by `seq`, whose fixes answer the query. */
  fixes?: number[];
}

export interface Found {
  query: Query;
  hits: Hit[];
  /** The notes that may be noise, by `seq`. Only with `shown`. */
  weak?: Set<number>;
  /** What keywords and meaning put forward, before noise was dropped and the stages ran. */
  offered: Candidate[];
  /** The passages of the exchanges that match best, the most telling first. */
  passages(): Weighed[];
  /** How many entries were searched. */
  entries: number;
  /** The embedding model's scale of similarity, for `closeness`. */
  scale?: Scale;
  /** Why only keywords were used, if so. */
  keywordsOnly?: string;
  /** Why the hits were not reranked, although that was asked for. */
  rerankProblem?: string;
}

/** Matches keywords while the worker scans vectors, fuses the two scores, and runs the ranking stages. */
export async function search(store: Store, settings: Settings, request: SearchRequest): Promise<Found> {
  const query = parseQuery(request.query);
  const shelves = shelvesIn(store, request.scope);
  const selection = { shelves: shelves.map(({ seq }) => seq), filter: request.filter ?? {} };
  const depth = Math.max(request.limit, MIN_CANDIDATES);

  const { worker } = request;
  const asked =
    whyNotByMeaning(settings, query.text) ??
    worker?.nearest({ text: query.text, selection, limit: depth }).catch(reasonFor) ??
    "the worker was not asked";
  const { matches, weights } = matchKeywords(store, query.terms, shelves);
  const accept = selectionTest(store, selection);
  const byKeyword = bestMatches(matches, depth, accept);
  const meaning = await asked;
  const nearest = typeof meaning === "string" ? undefined : meaning;

  const loadAny = candidateLoader(store, { matches, nearest });
  // The scope is checked again: the worker may not know yet that an entry was archived, and links cross projects.
  const load = (seqs: number[]): Candidate[] =>
    loadAny(accept ? seqs.filter(accept) : seqs).filter(({ shelf }) => selection.shelves.includes(shelf));
  // A query of punctuation alone matches nothing, whatever vector the model gives it.
  const byMeaning = query.terms.length > 0 ? (nearest?.hits ?? []) : [];
  const offered = load([...new Set([...byKeyword.map(({ seq }) => seq), ...byMeaning.map(({ key }) => key)])]);
  const isFiltered = isNarrowing({ ...selection.filter, except: undefined });
  const entries = isFiltered ? countEntries(store, selection) : entriesOn(shelves);
  const noteShelves = shelves.filter(({ grouping }) => grouping === "notes");
  const convincing = (candidates: Candidate[]): Candidate[] =>
    nearest ? withoutNoise(candidates, nearest.similarity, entries, entriesOn(noteShelves)) : candidates;
  const first = convincing(offered);
  const fuse = fusionOf(first, nearest?.similarity);
  const loadScored = (seqs: number[]): Candidate[] => load(seqs).map(fuse);
  const ranking = new Ranking(store, first.map(fuse), loadScored);

  const { projects } = request.scope;
  let weighed: Weighed[] | undefined;
  const context: RankingContext = {
    store,
    settings: rankingSettings(store, settings, request),
    query,
    projects,
    shelves: selection.shelves,
    matches,
    weights,
    scale: nearest?.similarity,
    fixes: request.fixes ?? [],
    passages: () => {
      weighed ??= weighPassages(ranking, context);
      return weighed;
    },
  };
  runStages(ranking, context);
  const weak =
    request.shown && byMeaning.length > 0
      ? addBestOfFewNotes(ranking, context, {
          shelves: noteShelves,
          shown: request.shown,
          load: loadScored,
          convincing,
        })
      : undefined;
  const rerankProblem =
    request.rerank && worker ? await (await import("./rerank.ts")).rerank(ranking, context, worker) : undefined;
  const keywordsOnly = typeof meaning === "string" ? meaning : undefined;
  const hits = ranking.hits(request.limit);
  const { scale, passages } = context;
  return { query, hits, weak, offered, entries, scale, passages, keywordsOnly, rerankProblem };
}

/** The settings with the searched project's own on top, and without recency if the request turns that off. */
function rankingSettings(store: Store, settings: Settings, { scope, recency }: SearchRequest): Settings {
  const project = projectBySeq(store, scope.projects?.at(-1) ?? 0);
  const own = project ? settingsForProject(settings, project.name) : settings;
  return recency === false ? { ...own, recency_weight: 0 } : own;
}
