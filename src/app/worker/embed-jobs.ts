import { isLinkable } from "../../knowledge/graph/auto-links.ts";
import { isPerson } from "../../knowledge/sessions/exchanges.ts";
import type { Pause } from "../../models/embed/embedder.ts";
import { packVectors } from "../../models/embed/quantise.ts";
import { ScanKernel } from "../../models/embed/scan-kernel.ts";
import { type Purpose, type Space, spaceFor, vectorKey } from "../../models/embed/spaces.ts";
import type { BulkText } from "../../models/embed/word-vectors.ts";
import { finishJob, type Job } from "../../store/db/jobs.ts";
import type { Store } from "../../store/db/store.ts";
import { type Entry, embeddedText, groupOf } from "../../store/entries/entry.ts";
import { entryBySeq } from "../../store/entries/lookup.ts";
import { readVectors, writeSigns, writeVectors } from "../../store/indexes/vectors.ts";
import { NoteLinker } from "./note-linker.ts";
import type { SemanticIndex } from "./semantic-index.ts";

/** A batch ends after this long, or with this much text to embed by its words, so that it is soon committed. */
const BATCH = { ms: 100, chars: 100_000 };
/** Up to this many entries on a shelf are few. */
const FEW_MESSAGES = 100;

/** Does the jobs that bring vectors in line with entries. */
export class EmbedJobs {
  readonly #linker: NoteLinker;
  readonly #keys: Record<Space, string>;

  constructor(
    private readonly store: Store,
    readonly index: SemanticIndex,
  ) {
    const keyOf = (space: Space): string => vectorKey(index.embedder.model, space);
    this.#linker = new NoteLinker(store, index);
    this.#keys = { text: keyOf("text"), words: keyOf("words"), clustering: keyOf("clustering") };
  }

  /** Does as many of the jobs as fit in one batch, with a `pause` before each run of the model and each note. */
  async runBatch(jobs: Job[], pause: Pause): Promise<void> {
    const deadline = performance.now() + BATCH.ms;
    const taken = new Map<Job, Entry | undefined>();
    const vectors: Record<Space, Map<number, Uint8Array>> = {
      text: new Map(),
      words: new Map(),
      clustering: new Map(),
    };
    const byWords = new Map<number, BulkText>();
    let chars = 0;
    for (const job of jobs) {
      const entry = entryBySeq(this.store, Number(job.target));
      taken.set(job, entry);
      if (!entry) continue;
      for (const space of this.#spacesOf(entry)) {
        const known = vectors[space].get(entry.hash) ?? readVectors(this.store, entry.hash, this.#keys[space]);
        if (known || space !== "words")
          vectors[space].set(entry.hash, known ?? (await this.#read(entry, space, pause)));
        else chars += byWords.getOrInsert(entry.hash, bulkTextOf(entry, this.#readsReplies(entry))).text.length;
      }
      if (performance.now() > deadline || chars > BATCH.chars) break;
    }
    const sums = byWords.size > 0 ? await (await this.index.words()).embed([...byWords.values()], pause) : [];
    for (const [place, hash] of [...byWords.keys()].entries()) vectors.words.set(hash, packVectors(sums[place] ?? []));

    const notes = new Map<Job, Entry>();
    const kernel = ScanKernel.for(this.index.embedder.model.dimensions);
    this.store.writeDerived(() => {
      for (const [job, entry] of taken) {
        if (entry) {
          const signs = this.#spacesOf(entry).map((space) => {
            const packed = vectors[space].get(entry.hash) as Uint8Array;
            writeVectors(this.store, entry.hash, this.#keys[space], packed);
            return kernel.signsOf(packed);
          });
          writeSigns(this.store, entry, signs);
        }
        if (entry && isLinkable(entry)) notes.set(job, entry);
        else finishJob(this.store, job);
      }
    });
    this.index.refresh([...taken.keys()].map(({ target }) => Number(target)));
    if (notes.size > 0) await this.#linker.link(notes, pause);
  }

  /** Among few messages it costs little. Under a multilingual model, a sum is blurred by unknown function words. */
  #readsReplies({ shelf }: Entry): boolean {
    const size = this.store.value<number>("SELECT entries FROM shelves WHERE seq = ?", shelf) ?? 0;
    return size <= FEW_MESSAGES || this.index.embedder.model.multilingual;
  }

  /** The space for search, and then the one for clustering if that is another. */
  #spacesOf({ kind }: Entry): Space[] {
    const spaceOf = (purpose: Purpose): Space => spaceFor(this.index.embedder.model, groupOf(kind), purpose);
    return [...new Set([spaceOf("search"), spaceOf("clustering")])];
  }

  async #read(entry: Entry, space: Space, pause: Pause): Promise<Uint8Array> {
    const { embedder } = this.index;
    const vectors: Float32Array[] = [];
    for (const passage of embedder.passages(embeddedText(entry), space === "clustering" ? space : "search")) {
      await pause();
      vectors.push(await embedder.embedPassage(passage));
    }
    return packVectors(vectors);
  }
}

function bulkTextOf(entry: Entry, readsReplies: boolean): BulkText {
  const { kind, source, topic, speaker } = entry;
  if (kind === "chunk") return { text: embeddedText(entry), title: `${source} ${topic ?? ""}` };
  // What a person says is short, and is asked again in other words.
  const isRequest = kind === "message" && speaker !== null && isPerson(speaker);
  // A name is part of what was said. A role is not, and would be half the meaning of "user: yes".
  return {
    text: isRequest && speaker !== "user" ? embeddedText(entry) : entry.text,
    isRead: isRequest || readsReplies,
  };
}
