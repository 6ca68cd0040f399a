import { bestSimilarity } from "../embed/quantise.ts";
import type { Entry } from "../memory/entry.ts";
import type { Store } from "../store/store.ts";
import type { KeywordMatch } from "./keywords.ts";
import type { NearestReply } from "./meaning.ts";

/** What ranking needs of an entry. Its text is read only if it becomes a hit. */
export type Outline = Pick<Entry, "seq" | "shelf" | "kind" | "importance" | "session" | "updated_at">;

export interface Candidate extends Outline {
  keyword: number;
  coverage: number;
  /** Its cosine with the query. Null without a worker, or until the entry is embedded. */
  similarity: number | null;
  score: number;
}

export interface Evidence {
  matches: Map<number, KeywordMatch>;
  nearest: NearestReply | undefined;
}

/** Gives each entry both signals, whichever of them found it. */
export function loadCandidates(store: Store, seqs: number[], { matches, nearest }: Evidence): Candidate[] {
  const known = new Map(nearest?.hits.map(({ key, similarity }) => [key, similarity]));
  const query = nearest && new Float32Array(Uint8Array.fromBase64(nearest.vector).buffer);
  const rows = store.all<Outline & { vectors: Uint8Array | null }>(
    `SELECT seq, shelf, kind, importance, session, updated_at,
            iif(value > 0, (SELECT data FROM vectors WHERE hash = entries.hash AND model = ?), NULL) AS vectors
     FROM json_each(?) CROSS JOIN entries ON seq = abs(value)`,
    nearest?.model ?? null,
    // A negative number marks an entry whose vectors need no reading.
    JSON.stringify(seqs.map((seq) => (query && !known.has(seq) ? seq : -seq))),
  );
  return rows.map(({ vectors, ...outline }) => ({
    ...outline,
    keyword: matches.get(outline.seq)?.score ?? 0,
    coverage: matches.get(outline.seq)?.coverage ?? 0,
    similarity: known.get(outline.seq) ?? (query && vectors ? bestSimilarity(query, vectors) : null),
    score: 0,
  }));
}
