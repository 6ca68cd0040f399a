import { bestSimilarity } from "../../models/embed/quantise.ts";
import { onModelScale } from "../../models/embed/spaces.ts";
import type { NearestReply } from "../../models/embed/worker-calls.ts";
import type { Store } from "../../store/db/store.ts";
import { type Entry, groupOf, NOTE_KINDS } from "../../store/entries/entry.ts";
import { IS_FOREIGN } from "../../store/entries/foreign.ts";
import type { KeywordMatch } from "./keywords.ts";
import type { Answer } from "./outcomes/answers.ts";

const NOTES = NOTE_KINDS.map((kind) => `'${kind}'`).join(", ");

/** The columns that ranking reads for every candidate. Texts are read only for the best few. */
type RankingColumns = Pick<
  Entry,
  "seq" | "shelf" | "hash" | "kind" | "importance" | "pinned" | "session" | "speaker" | "created_at" | "updated_at"
>;

export interface Candidate extends RankingColumns {
  /** Someone other than the user chose its date, pin and importance. */
  foreign: boolean;
  /** The `score` of its `KeywordMatch`, or 0. */
  keyword: number;
  /** The share of the query's terms that it has, each weighted by its rarity. */
  coverage: number;
  /** Its cosine with the query. Null without a worker, or until the entry is embedded. */
  similarity: number | null;
  /** What came of its exchange, if it is the message that tells most of that. */
  answer?: Answer;
  score: number;
  /** What each stage added to the score, or took from it. */
  parts: Record<string, number>;
  /** The score when `parts` was last brought up to date. */
  recorded: number;
}

/** What the keyword search and the vector scan found. */
interface Matches {
  matches: Map<number, KeywordMatch>;
  nearest: NearestReply | undefined;
}

type Row = [number, number, number, Entry["kind"], number, number, string | null, string | null, number, number];

/** Gives a function that loads entries, each with its keyword score and its similarity, whichever search found it. */
export function candidateLoader(store: Store, { matches, nearest }: Matches): (seqs: number[]) => Candidate[] {
  const known = new Map(nearest?.hits.map(({ key, similarity }) => [key, similarity]));
  const { text, words } = nearest?.queries ?? {};
  const [ofText, ofWords] = [text, words].map(
    (query) => query && new Float32Array(Uint8Array.fromBase64(query.vector).buffer),
  );
  const similarityOf = (kind: Entry["kind"], vectors: Uint8Array | null): number | null => {
    const isByWords = words && groupOf(kind) !== "notes";
    const query = isByWords ? ofWords : ofText;
    if (!nearest || !query || !vectors) return null;
    return onModelScale(bestSimilarity(query, vectors), isByWords ? "words" : "text", nearest.similarity);
  };
  return (seqs) =>
    store
      .rows<[Uint8Array | null, number, ...Row]>(
        `SELECT iif(value > 0, (SELECT data FROM vectors WHERE hash = entries.hash
                                AND model = iif(kind IN (${NOTES}), ?, ?)), NULL),
                ${IS_FOREIGN},
                seq, shelf, hash, kind, importance, pinned, session, speaker, created_at, updated_at
         FROM json_each(?) CROSS JOIN entries ON seq = abs(value)`,
        text?.key ?? null,
        (words ?? text)?.key ?? null,
        // A `seq` is negated if its similarity is known or not wanted, which spares reading its vectors.
        JSON.stringify(seqs.map((seq) => (nearest && !known.has(seq) ? seq : -seq))),
      )
      .map(
        ([vectors, foreign, seq, shelf, hash, kind, importance, pinned, session, speaker, created_at, updated_at]) => ({
          seq,
          shelf,
          hash,
          kind,
          importance,
          pinned: pinned === 1,
          session,
          speaker,
          created_at,
          updated_at,
          foreign: foreign === 1,
          keyword: matches.get(seq)?.score ?? 0,
          coverage: matches.get(seq)?.coverage ?? 0,
          similarity: known.get(seq) ?? similarityOf(kind, vectors),
          score: 0,
          parts: {},
          recorded: 0,
        }),
      );
}
