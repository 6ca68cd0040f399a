import type { Settings } from "../../base/settings.ts";
import type { Store } from "../../store/db/store.ts";
import type { Entry } from "../../store/entries/entry.ts";
import { entriesBySeq } from "../../store/entries/lookup.ts";
import type { Query } from "../../store/indexes/query.ts";
import type { Candidate } from "./candidates.ts";
import type { Scale } from "./fusion.ts";
import type { KeywordMatch } from "./keywords.ts";
import type { Weighed } from "./outcomes/weighed.ts";

export interface Hit extends Candidate {
  entry: Entry;
}

export interface RankingContext {
  store: Store;
  settings: Settings;
  query: Query;
  /** The projects searched, by `seq`. Undefined means all of them. */
  projects: number[] | undefined;
  shelves: number[];
  /** Every entry that matched by keyword, whether or not it is a candidate. */
  matches: Map<number, KeywordMatch>;
  /** Each term's share of the query, by its rarity. */
  weights: Map<string, number>;
  scale: Scale | undefined;
  fixes: number[];
  /** The passages of the exchanges that match best, weighed on first use. */
  passages(): Weighed[];
}

/** One step of ranking. It changes scores, and may bring in more candidates. */
export type Stage = (ranking: Ranking, context: RankingContext) => void;

/** The candidates of one search, on their way through the stages. */
export class Ranking {
  readonly #candidates: Map<number, Candidate>;
  readonly #entries = new Map<number, Entry>();

  /** `load` scores further entries by keyword and meaning, and leaves out those that the search does not cover. */
  constructor(
    private readonly store: Store,
    first: Candidate[],
    private readonly load: (seqs: number[]) => Candidate[],
  ) {
    this.#candidates = new Map(first.map((candidate) => [candidate.seq, candidate]));
  }

  get(seq: number): Candidate | undefined {
    return this.#candidates.get(seq);
  }

  /** Every candidate, in no order. */
  all(): Candidate[] {
    return [...this.#candidates.values()];
  }

  /** The best first, and among equals the user's own, then the newest. */
  best(limit: number = Number.POSITIVE_INFINITY, among: Candidate[] = this.all()): Candidate[] {
    return among
      .sort(
        (a, b) =>
          b.score - a.score || Number(a.foreign) - Number(b.foreign) || b.updated_at - a.updated_at || b.seq - a.seq,
      )
      .slice(0, limit);
  }

  /** The best candidates, with their whole entries read from the store. */
  hits(limit: number, among?: Candidate[]): Hit[] {
    const best = this.best(limit, among);
    const unread = best.map(({ seq }) => seq).filter((seq) => !this.#entries.has(seq));
    for (const entry of unread.length > 0 ? entriesBySeq(this.store, unread) : []) this.#entries.set(entry.seq, entry);
    return best.flatMap((candidate) => {
      const entry = this.#entries.get(candidate.seq);
      return entry ? [Object.assign(candidate, { entry })] : [];
    });
  }

  /** Adds entries that neither keywords nor meaning put forward, unless the search's filter excludes them. */
  bringIn(seqs: Iterable<number>, leastScore = 0): void {
    const unknown = [...new Set(seqs)].filter((seq) => !this.#candidates.has(seq));
    for (const candidate of unknown.length > 0 ? this.load(unknown) : []) {
      if (candidate.score >= leastScore) this.#candidates.set(candidate.seq, candidate);
    }
  }

  /** How those of the entries match that the search covers. It adds none to the candidates. */
  peek(seqs: number[]): Candidate[] {
    const unknown = seqs.filter((seq) => !this.#candidates.has(seq));
    return [...seqs.flatMap((seq) => this.#candidates.get(seq) ?? []), ...this.load(unknown)];
  }

  /** Records each score's change since the last call under this stage's name, for `--explain`. */
  recordChanges(stage: string): void {
    for (const candidate of this.#candidates.values()) {
      const change = candidate.score - candidate.recorded;
      if (change !== 0) candidate.parts[stage] = (candidate.parts[stage] ?? 0) + change;
      candidate.recorded = candidate.score;
    }
  }
}

/** Runs a change of scores, then scales them so that the top one is as before. The group is reordered, not lifted. */
export function keepingTopScore(candidates: Candidate[], change: () => void): void {
  const top = (): number => candidates.reduce((most, { score }) => Math.max(most, score), 0);
  const before = top();
  change();
  const factor = before / (top() || 1);
  for (const candidate of candidates) candidate.score *= factor;
}
