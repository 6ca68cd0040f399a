// Embeds a text as the sum of its words' vectors. The model reads each distinct word once, where it would otherwise
// read every token, and a project has only some thousands of words. They are kept in memory alone, so that a purge
// leaves none behind.
import { commonWords } from "../../store/indexes/everyday-words.ts" with { type: "macro" };
import type { Embedder, Pause } from "./embedder.ts";
import { inverseLength } from "./quantise.ts";
import { meaningfulWords } from "./words.ts";

/** A longer text has several vectors, since a sum of very many words is near to nothing in particular. */
const WINDOW_WORDS = { prose: 48, code: 128 };
/** How much a chunk's path and name count in each of its vectors, beside 1 for its words. */
const TITLE_WEIGHT = 0.7;
/** How much of a text the model reads, if any. */
const OPENING_CHARS = 256;
const QUERY_WORDS = 64;
/** A word that stands n times in a window counts n to this power. */
const REPEAT_POWER = 0.75;
const MAX_KEPT_WORDS = 60_000;
/** A word's values are kept as int8, which reaches this many standard deviations. */
const DEVIATIONS = 8;

export interface BulkText {
  text: string;
  /** For code: its path and name. */
  title?: string;
  /** Whether the model reads its opening too. */
  isRead?: boolean;
}

const noPause: Pause = async () => {};

/** The direction that all words share under a model, which says nothing about any of them. */
export async function commonDirection(embedder: Embedder): Promise<Float32Array> {
  const sum = new Float32Array(embedder.model.dimensions);
  for (const vector of (await embedder.embedShort(commonWords(), noPause)).values()) add(sum, vector, 1);
  return unit(sum);
}

export class WordVectors {
  readonly #kept = new Map<string, Int8Array>();

  constructor(
    private readonly embedder: Embedder,
    private readonly common: Float32Array,
  ) {}

  /** At least one vector for each text. A text with no words has the zero vector. */
  async embed(texts: BulkText[], pause: Pause): Promise<Float32Array[][]> {
    const read = texts.map(({ text, title = "" }) => ({ body: this.#wordsOf(text), title: this.#wordsOf(title) }));
    const table = await this.#table(
      read.flatMap(({ body, title }) => [body, title]),
      pause,
    );
    const openingOf = ({ text }: BulkText): string => text.slice(0, OPENING_CHARS).toWellFormed();
    const openings = await this.embedder.embedShort(texts.filter(({ isRead }) => isRead).map(openingOf), pause);
    return read.map(({ body, title }, index) => {
      const own = texts[index] as BulkText;
      const sums = windowsOf(body, own.title ? WINDOW_WORDS.code : WINDOW_WORDS.prose).map((window) =>
        this.#sum(window, table),
      );
      const ofTitle = own.title && this.#sum(title, table);
      if (ofTitle) for (const sum of sums) unit(add(sum, ofTitle, TITLE_WEIGHT));
      const opening = own.isRead && openings.get(openingOf(own));
      if (opening) this.#blend(sums[0] as Float32Array, opening);
      return sums;
    });
  }

  /** `whole` is the model's own vector for the query. */
  async embedQuery(text: string, whole: Float32Array): Promise<Float32Array> {
    const words = this.#wordsOf(text).slice(0, QUERY_WORDS);
    return this.#blend(this.#sum(words, await this.#table([words], noPause)), whole);
  }

  #wordsOf(text: string): string[] {
    return meaningfulWords(text, this.embedder.model.multilingual);
  }

  /** Half is the words, and half the model's vector, which knows what they mean together. */
  #blend(sum: Float32Array, whole: Float32Array): Float32Array {
    return unit(add(sum, unit(this.#withoutCommon(whole)), 1));
  }

  async #table(lists: string[][], pause: Pause): Promise<Map<string, Int8Array>> {
    const table = new Map<string, Int8Array>();
    const unknown: string[] = [];
    for (const word of new Set(lists.flat())) {
      const kept = this.#kept.get(word);
      if (kept) table.set(word, kept);
      else unknown.push(word);
    }
    const gain = (127 * Math.sqrt(this.common.length)) / DEVIATIONS;
    for (const [word, vector] of await this.embedder.embedShort(unknown, pause)) {
      const rounded = this.#withoutCommon(vector).map((value) =>
        Math.max(-127, Math.min(127, Math.round(value * gain))),
      );
      const codes = new Int8Array(rounded);
      if (this.#kept.size >= MAX_KEPT_WORDS) this.#kept.clear();
      // A match is a view into its whole text, which must not be kept alive.
      this.#kept.set(Buffer.from(word).toString(), codes);
      table.set(word, codes);
    }
    return table;
  }

  #sum(words: string[], table: Map<string, Int8Array>): Float32Array {
    const counts = new Map<string, number>();
    for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
    const sum = new Float32Array(this.common.length);
    for (const [word, count] of counts) addCodes(sum, table.get(word) as Int8Array, count ** REPEAT_POWER);
    return unit(sum);
  }

  #withoutCommon(vector: Float32Array): Float32Array {
    const share = this.common.reduce((sum, value, i) => sum + value * (vector[i] ?? 0), 0);
    return add(vector.slice(), this.common, -share);
  }
}

/** Windows of equal size, so that the last is no scrap. */
function windowsOf(words: string[], most: number): string[][] {
  const count = Math.max(1, Math.ceil(words.length / most));
  const size = words.length / count;
  return Array.from({ length: count }, (_, index) =>
    words.slice(Math.round(index * size), Math.round((index + 1) * size)),
  );
}

function add(sum: Float32Array, vector: Float32Array, weight: number): Float32Array {
  for (let i = 0; i < sum.length; i++) sum[i] = (sum[i] as number) + weight * (vector[i] as number);
  return sum;
}

// Apart from `add`, since this loop is most of the work and is fast only while it sees one type of array.
function addCodes(sum: Float32Array, codes: Int8Array, weight: number): void {
  for (let i = 0; i < sum.length; i++) sum[i] = (sum[i] as number) + weight * (codes[i] as number);
}

function unit(vector: Float32Array): Float32Array {
  const scale = inverseLength(vector);
  for (let i = 0; i < vector.length; i++) vector[i] = (vector[i] as number) * scale;
  return vector;
}
