import { readVectors, vectorsOnShelf, writeVectors } from "../catalog/vectors.ts";
import type { Embedder } from "../embed/embedder.ts";
import { modelKey } from "../embed/models.ts";
import { packVectors } from "../embed/quantise.ts";
import { VectorIndex } from "../embed/vector-index.ts";
import { embeddedText } from "../memory/entry.ts";
import { acceptor } from "../memory/filter.ts";
import { entryBySeq } from "../memory/lookup.ts";
import { queueEveryEmbedding } from "../memory/rows.ts";
import type { NearestReply, NearestRequest } from "../search/meaning.ts";
import { finishJob, type Job } from "../store/jobs.ts";
import { readMeta, writeMeta } from "../store/meta.ts";
import type { Store } from "../store/store.ts";

/** A batch is committed after this long, so that a save never waits behind much bulk work. */
const BATCH_MS = 100;

/** The model and the in-memory vectors. A shelf's vectors are read from SQLite when it is first searched. */
export class SemanticIndex {
  readonly #shelves = new Map<number, VectorIndex>();
  readonly #model: string;

  constructor(
    private readonly store: Store,
    readonly embedder: Embedder,
  ) {
    this.#model = modelKey(embedder.model);
    if (readMeta(store, "model") !== this.#model) this.#adoptModel();
  }

  async nearest({ text, selection, limit }: NearestRequest): Promise<NearestReply> {
    const query = await this.embedder.embedQuery(text);
    const accept = acceptor(this.store, selection);
    const hits = selection.shelves.flatMap((shelf) => this.#shelf(shelf).nearest(query, limit, accept));
    return {
      model: this.#model,
      similarity: this.embedder.model.similarity,
      vector: new Uint8Array(query.buffer, query.byteOffset, query.byteLength).toBase64(),
      hits: hits.sort((a, b) => b.similarity - a.similarity).slice(0, limit),
    };
  }

  /** Does as many of the embedding jobs as fit in one batch, calling `between` before each passage. */
  async embedBatch(jobs: Job[], between: () => Promise<void>): Promise<void> {
    const deadline = performance.now() + BATCH_MS;
    const made = new Map<number, Uint8Array>();
    const done: Job[] = [];
    for (const job of jobs) {
      const entry = entryBySeq(this.store, Number(job.target));
      if (entry && !made.has(entry.hash) && !readVectors(this.store, entry.hash, this.#model)) {
        made.set(entry.hash, await this.#embed(embeddedText(entry), between));
      }
      done.push(job);
      if (performance.now() > deadline) break;
    }
    this.store.writeDerived(() => {
      for (const [hash, data] of made) writeVectors(this.store, hash, this.#model, data);
      for (const job of done) finishJob(this.store, job);
    });
    for (const job of done) this.#refresh(Number(job.target));
  }

  async #embed(text: string, between: () => Promise<void>): Promise<Uint8Array> {
    const vectors: Float32Array[] = [];
    for (const passage of this.embedder.passages(text)) {
      await between();
      vectors.push(await this.embedder.embedPassage(passage));
    }
    return packVectors(vectors);
  }

  #refresh(seq: number): void {
    for (const index of this.#shelves.values()) index.delete(seq);
    const entry = this.#shelves.size > 0 ? entryBySeq(this.store, seq) : undefined;
    const data = entry && readVectors(this.store, entry.hash, this.#model);
    if (entry && data) this.#shelves.get(entry.shelf)?.set(seq, data);
  }

  #shelf(shelf: number): VectorIndex {
    return this.#shelves.getOrInsertComputed(shelf, () => {
      const index = new VectorIndex(this.embedder.model.dimensions);
      for (const { seq, data } of vectorsOnShelf(this.store, shelf, this.#model)) index.set(seq, data);
      return index;
    });
  }

  #adoptModel(): void {
    this.store.writeDerived(() => {
      if (readMeta(this.store, "model") !== undefined) {
        this.store.run("DELETE FROM vectors");
        queueEveryEmbedding(this.store);
      }
      writeMeta(this.store, "model", this.#model);
    });
  }
}
