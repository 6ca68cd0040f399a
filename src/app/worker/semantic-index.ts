import { loadSettings } from "../../base/settings.ts";
import { isLinkable, type Relations, recordRelations, relationsOf } from "../../knowledge/graph/auto-links.ts";
import type { Candidate } from "../../knowledge/graph/find-conflicts.ts";
import type { Embedder } from "../../models/embed/embedder.ts";
import { modelKey } from "../../models/embed/models.ts";
import { packVectors, SCALE_BYTES } from "../../models/embed/quantise.ts";
import { VectorIndex } from "../../models/embed/vector-index.ts";
import type { NearestReply, NearestRequest } from "../../models/embed/worker-calls.ts";
import { finishJob, type Job, PRIORITY } from "../../store/db/jobs.ts";
import { readMeta, writeMeta } from "../../store/db/meta.ts";
import type { Store } from "../../store/db/store.ts";
import { type Entry, embeddedText } from "../../store/entries/entry.ts";
import { selectionTest } from "../../store/entries/filter.ts";
import { entryBySeq } from "../../store/entries/lookup.ts";
import { queueEveryEmbedding } from "../../store/entries/rows.ts";
import { readVectors, vectorsOnShelf, writeVectors } from "../../store/indexes/vectors.ts";

/** A batch is committed after this long, so that a save never waits behind much bulk work. */
const BATCH_MS = 100;
const NEIGHBOURS = 6;
/** In bulk work a note is compared with this many before it, as comparing each with all would be quadratic. */
const BULK_WINDOW = 4000;

/** The model and the in-memory vectors. A shelf's vectors are read from SQLite when it is first searched. */
export class SemanticIndex {
  readonly #shelves = new Map<number, VectorIndex>();
  readonly #windows = new Map<number, { index: VectorIndex; seqs: number[] }>();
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
    const accept = selectionTest(this.store, selection);
    const hits = selection.shelves.flatMap((shelf) => this.#shelf(shelf).nearest(query, limit, accept));
    return {
      model: this.#model,
      similarity: this.embedder.model.similarity,
      vector: new Uint8Array(query.buffer, query.byteOffset, query.byteLength).toBase64(),
      hits: hits.sort((a, b) => b.similarity - a.similarity).slice(0, limit),
    };
  }

  /** Does as many of the embedding jobs as fit in one batch, calling `between` before each passage and each note. */
  async embedBatch(jobs: Job[], between: () => Promise<void>): Promise<void> {
    const deadline = performance.now() + BATCH_MS;
    const made = new Map<number, Uint8Array>();
    const notes = new Map<Job, Entry>();
    const done: Job[] = [];
    for (const job of jobs) {
      const entry = entryBySeq(this.store, Number(job.target));
      if (entry && !made.has(entry.hash) && !readVectors(this.store, entry.hash, this.#model)) {
        made.set(entry.hash, await this.#embed(embeddedText(entry), between));
      }
      if (entry && isLinkable(entry)) notes.set(job, entry);
      done.push(job);
      if (performance.now() > deadline) break;
    }
    this.store.writeDerived(() => {
      for (const [hash, data] of made) writeVectors(this.store, hash, this.#model, data);
      for (const job of done) if (!notes.has(job)) finishJob(this.store, job);
    });
    for (const job of done) this.#refresh(Number(job.target));
    if (notes.size > 0) await this.#relate(notes, between);
  }

  /** Finds the notes' automatic links and conflicts. Their jobs end only then, so that a killed worker repeats this. */
  async #relate(notes: Map<Job, Entry>, between: () => Promise<void>): Promise<void> {
    const { tag_patterns } = loadSettings();
    const found: Relations[] = [];
    for (const [job, note] of notes) {
      await between();
      found.push(relationsOf(this.store, note, this.#neighbours(note, job), tag_patterns));
    }
    this.store.writeDerived(() => {
      for (const relations of found) recordRelations(this.store, relations);
      for (const job of notes.keys()) finishJob(this.store, job);
    });
  }

  #neighbours(note: Entry, job: Job): Candidate[] {
    const data = readVectors(this.store, note.hash, this.#model);
    if (!data) return [];
    const { dimensions, similarity } = this.embedder.model;
    const size = this.store.value<number>("SELECT entries FROM shelves WHERE seq = ?", note.shelf) ?? 0;
    const isBulk =
      size > BULK_WINDOW && this.store.value("SELECT priority FROM jobs WHERE seq = ?", job.seq) !== PRIORITY.authored;
    const index = isBulk ? this.#window(note, data) : this.#shelf(note.shelf);
    const opening = Float32Array.from(new Int8Array(data.buffer, data.byteOffset + SCALE_BYTES, dimensions));
    return index.nearest(opening, NEIGHBOURS + 1).flatMap(({ key, similarity: cosine }) => {
      const closeness = (cosine - similarity.related) / (1 - similarity.related);
      const entry = key !== note.seq && closeness > 0 ? entryBySeq(this.store, key) : undefined;
      return entry?.shelf === note.shelf ? [{ entry, closeness }] : [];
    });
  }

  /** Adds a note to an index of the last `BULK_WINDOW` notes that were embedded for its shelf, and gives that index. */
  #window({ seq, shelf }: Entry, data: Uint8Array): VectorIndex {
    const { index, seqs } = this.#windows.getOrInsertComputed(shelf, () => ({
      index: new VectorIndex(this.embedder.model.dimensions),
      seqs: [],
    }));
    if (seqs.push(seq) > BULK_WINDOW) index.delete(seqs.shift() as number);
    index.set(seq, data);
    return index;
  }

  async #embed(text: string, between: () => Promise<void>): Promise<Uint8Array> {
    const vectors: Float32Array[] = [];
    for (const passage of this.embedder.passages(text)) {
      await between();
      vectors.push(await this.embedder.embedPassage(passage));
    }
    return packVectors(vectors);
  }

  /** Brings the in-memory vectors of one entry up to date, on whichever shelf it now stands. */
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

  /** Records this model as the store's. If it had another, every entry is embedded again. */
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
