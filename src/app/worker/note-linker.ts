import { loadSettings } from "../../base/settings.ts";
import { type Relations, recordRelations, relationsOf } from "../../knowledge/graph/auto-links.ts";
import type { Candidate } from "../../knowledge/graph/find-conflicts.ts";
import type { Pause } from "../../models/embed/embedder.ts";
import { SCALE_BYTES } from "../../models/embed/quantise.ts";
import { type Purpose, spaceFor, vectorKey } from "../../models/embed/spaces.ts";
import type { VectorIndex } from "../../models/embed/vector-index.ts";
import { finishJob, type Job, PRIORITY } from "../../store/db/jobs.ts";
import type { Store } from "../../store/db/store.ts";
import type { Entry } from "../../store/entries/entry.ts";
import { entryBySeq } from "../../store/entries/lookup.ts";
import { readVectors, signsOf } from "../../store/indexes/vectors.ts";
import type { SemanticIndex } from "./semantic-index.ts";

const NEIGHBOURS = 6;
/** In bulk work a note is compared with this many before it, as comparing each with all would be quadratic. */
const BULK_WINDOW = 4000;

/** Finds the automatic links and conflicts of notes that were just embedded. */
export class NoteLinker {
  readonly #windows = new Map<number, { index: VectorIndex; seqs: number[] }>();
  readonly #purpose: Purpose;

  constructor(
    private readonly store: Store,
    private readonly index: SemanticIndex,
  ) {
    this.#purpose = index.embedder.model.clustering ? "clustering" : "search";
  }

  /** The notes' jobs end only now, so that a killed worker repeats this. */
  async link(notes: Map<Job, Entry>, pause: Pause): Promise<void> {
    const { tag_patterns } = loadSettings();
    const found: Relations[] = [];
    for (const [job, note] of notes) {
      await pause();
      found.push(relationsOf(this.store, note, this.#neighbours(note, job), tag_patterns));
    }
    this.store.writeDerived(() => {
      for (const relations of found) recordRelations(this.store, relations);
      for (const job of notes.keys()) finishJob(this.store, job);
    });
  }

  #neighbours(note: Entry, job: Job): Candidate[] {
    const { model } = this.index.embedder;
    const data = readVectors(this.store, note.hash, vectorKey(model, spaceFor(model, "notes", this.#purpose)));
    if (!data) return [];
    const { related } = (model.clustering ?? model).similarity;
    const size = this.store.value<number>("SELECT entries FROM shelves WHERE seq = ?", note.shelf) ?? 0;
    const isBulk =
      size > BULK_WINDOW && this.store.value("SELECT priority FROM jobs WHERE seq = ?", job.seq) !== PRIORITY.authored;
    const index = isBulk ? this.#window(note) : this.index.shelf(note.shelf, this.#purpose);
    const opening = Float32Array.from(new Int8Array(data.buffer, data.byteOffset + SCALE_BYTES, model.dimensions));
    return index.nearest(opening, NEIGHBOURS + 1).flatMap(({ key, similarity }) => {
      const closeness = (similarity - related) / (1 - related);
      const entry = key !== note.seq && closeness > 0 ? entryBySeq(this.store, key) : undefined;
      return entry?.shelf === note.shelf ? [{ entry, closeness }] : [];
    });
  }

  /** Adds a note to an index of the last `BULK_WINDOW` notes that were embedded for its shelf, and gives that index. */
  #window({ seq, shelf }: Entry): VectorIndex {
    const { index, seqs } = this.#windows.getOrInsertComputed(shelf, () => ({
      index: this.index.emptyIndex(shelf, this.#purpose),
      seqs: [],
    }));
    index.delete(seqs.push(seq) > BULK_WINDOW ? [seq, seqs.shift() as number] : [seq]);
    index.add(signsOf(this.store, this.#purpose, [seq]));
    return index;
  }
}
