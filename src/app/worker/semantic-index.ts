import type { Embedder } from "../../models/embed/embedder.ts";
import { modelKey } from "../../models/embed/models.ts";
import { onModelScale, type Purpose, spaceFor, vectorKey } from "../../models/embed/spaces.ts";
import { VectorIndex } from "../../models/embed/vector-index.ts";
import { commonDirection, WordVectors } from "../../models/embed/word-vectors.ts";
import type { NearestReply, NearestRequest } from "../../models/embed/worker-calls.ts";
import { readMeta, writeMeta } from "../../store/db/meta.ts";
import type { Store } from "../../store/db/store.ts";
import { selectedSeqs, selectionTest } from "../../store/entries/filter.ts";
import { queueEveryEmbedding } from "../../store/entries/rows.ts";
import type { Group } from "../../store/indexes/shelves.ts";
import { signsOf, vectorsOnShelf } from "../../store/indexes/vectors.ts";

/** How many entries' signs are read at once. */
const PAGE_ENTRIES = 4096;

/** The model, and the signs of the vectors of each shelf that was searched. */
export class SemanticIndex {
  readonly #loaded = { search: new Map<number, VectorIndex>(), clustering: new Map<number, VectorIndex>() };
  #words: Promise<WordVectors> | undefined;

  constructor(
    private readonly store: Store,
    readonly embedder: Embedder,
  ) {
    if (readMeta(store, "model") !== modelKey(embedder.model)) this.#adoptModel();
  }

  async nearest({ text, selection, limit }: NearestRequest): Promise<NearestReply> {
    const { model } = this.embedder;
    const whole = await this.embedder.embedQuery(text);
    const bySpace = Map.groupBy(selection.shelves, (shelf) => spaceFor(model, this.#groupOf(shelf)));
    const byWords = bySpace.has("words") ? await (await this.words()).embedQuery(text, whole) : whole;
    const accept = selectionTest(this.store, selection);
    const reply: NearestReply = { similarity: model.similarity, queries: {}, hits: [] };
    for (const [space, shelves] of bySpace) {
      const query = space === "words" ? byWords : whole;
      reply.queries[space] = { key: vectorKey(model, space), vector: toBase64(query) };
      for (const { key, similarity } of shelves.flatMap((shelf) => this.shelf(shelf).nearest(query, limit, accept))) {
        reply.hits.push({ key, similarity: onModelScale(similarity, space, model.similarity) });
      }
    }
    return { ...reply, hits: reply.hits.sort((a, b) => b.similarity - a.similarity).slice(0, limit) };
  }

  words(): Promise<WordVectors> {
    this.#words ??= this.#commonDirection().then(
      (common) => new WordVectors(this.embedder, common),
      (error: unknown) => {
        this.#words = undefined;
        throw error;
      },
    );
    return this.#words;
  }

  shelf(shelf: number, purpose: Purpose = "search"): VectorIndex {
    return this.#loaded[purpose].getOrInsertComputed(shelf, () => {
      const index = this.emptyIndex(shelf, purpose);
      const seqs = new Float64Array(selectedSeqs(this.store, { shelves: [shelf], filter: {} })).sort();
      for (let start = 0; start < seqs.length; start += PAGE_ENTRIES) {
        index.add(signsOf(this.store, purpose, Array.from(seqs.subarray(start, start + PAGE_ENTRIES))));
      }
      return index;
    });
  }

  emptyIndex(shelf: number, purpose: Purpose): VectorIndex {
    const { model } = this.embedder;
    return new VectorIndex(model.dimensions, (seqs) =>
      vectorsOnShelf(this.store, shelf, vectorKey(model, spaceFor(model, this.#groupOf(shelf), purpose)), seqs),
    );
  }

  /** Brings these entries up to date in memory, on whichever shelf they now stand. */
  refresh(seqs: number[]): void {
    const sql = "SELECT seq, shelf FROM json_each(?) CROSS JOIN entries ON seq = value";
    const standing = Map.groupBy(this.store.rows<[number, number]>(sql, JSON.stringify(seqs)), ([, shelf]) => shelf);
    for (const purpose of ["search", "clustering"] as const) {
      for (const [shelf, index] of this.#loaded[purpose]) {
        index.delete(seqs);
        const own = standing.get(shelf)?.map(([seq]) => seq);
        if (own) index.add(signsOf(this.store, purpose, own));
      }
    }
  }

  #groupOf(shelf: number): Group {
    return this.store.value<Group>("SELECT grouping FROM shelves WHERE seq = ?", shelf) ?? "notes";
  }

  /** It is stored, since every sum of words must be made with the same one. */
  async #commonDirection(): Promise<Float32Array> {
    const key = `common direction of ${vectorKey(this.embedder.model, "words")}`;
    const stored = readMeta(this.store, key);
    if (stored) return new Float32Array(Uint8Array.fromBase64(stored).buffer);
    const common = await commonDirection(this.embedder);
    this.store.writeDerived(() => writeMeta(this.store, key, toBase64(common)));
    return common;
  }

  /** Records this model as the store's. If it had another, every entry is embedded again. */
  #adoptModel(): void {
    this.store.writeDerived(() => {
      if (readMeta(this.store, "model") !== undefined) {
        this.store.db.run("DELETE FROM vectors; DELETE FROM vector_signs");
        queueEveryEmbedding(this.store);
      }
      writeMeta(this.store, "model", modelKey(this.embedder.model));
    });
  }
}

function toBase64(vector: Float32Array): string {
  return new Uint8Array(vector.buffer, vector.byteOffset, vector.byteLength).toBase64();
}
