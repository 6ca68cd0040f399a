// The values that a conversation must not repeat. They are held in memory only, and never stored, logged or printed.

/** How a repeat is recognised. All but `exact` ignore case, spaces and punctuation. */
export type Match =
  /** Also within a longer word, as in `-pVALUE`. */
  | "anywhere"
  /** From the start of a word to the end of one. */
  | "words"
  | "exact";

export interface HiddenValue {
  text: string;
  kind: "secret" | "private";
  match: Match;
}

interface Repeat {
  start: number;
  end: number;
  kind: HiddenValue["kind"];
}

/** A text's letters and digits in lower case, and where each of them stood. */
interface NormalisedText {
  letters: string;
  offsets: number[];
}

/** A conversation can be the source of a note only if it was active within this many minutes of the save. */
export const ACTIVE_MINUTES = 10;

/**
 * Writing systems in which any character may begin or end a word. Korean is one, as its particles attach to the word.
 */
export const UNSPACED = /[\u0e00-\u0eff\u3040-\ud7ff]/;
const NOT_ASCII_LETTER = /[\p{L}\p{N}\p{M}]/u;
const MARKER = /(\[redacted [\w -]+\]|\[secret file left out\])/;
/** When clipping has cut a value short, its start is still hidden if it has at least this many characters. */
const LEAST_CLIPPED = 4;
/** An opening is a hash of `LEAST_CLIPPED` letters in a row, with which every repeat of a longer value begins. */
const OPENINGS = 1 << (4 * LEAST_CLIPPED);

export class HiddenValues {
  /** Values keyed by the first two characters of their normalised text, then by its length, then by the whole of it. */
  readonly #index = new Map<number, Map<number, Map<string, HiddenValue[]>>>();
  readonly #all: HiddenValue[] = [];
  /** Marks the opening of each value. It rules out most texts in one pass, without copying them. */
  #openings: Uint8Array | undefined;

  constructor(values: Iterable<HiddenValue> = []) {
    this.add(values);
  }

  get size(): number {
    return this.#all.length;
  }

  [Symbol.iterator](): Iterator<HiddenValue> {
    return this.#all.values();
  }

  /** Only the secrets, without the values from private spans. */
  secrets(): HiddenValues {
    return new HiddenValues(this.#all.filter(({ kind }) => kind === "secret"));
  }

  /** Adds values, and returns whether any of them was new. */
  add(values: Iterable<HiddenValue>): boolean {
    const before = this.size;
    for (const value of values) {
      const { letters } = normalise(value.text);
      if (letters.length < 2) continue;
      const alike = this.#index
        .getOrInsertComputed(startOf(letters, 0), () => new Map())
        .getOrInsertComputed(letters.length, () => new Map())
        .getOrInsert(letters, []);
      const isSame = ({ kind, match, text }: HiddenValue): boolean =>
        kind === value.kind && match === value.match && (match !== "exact" || text === value.text);
      if (alike.some(isSame)) continue;
      alike.push(value);
      this.#all.push(value);
      this.#markOpening(letters);
    }
    return this.size > before;
  }

  /** Replaces each repeat with `[redacted KIND]`. */
  hide(text: string): string {
    if (!this.#mayRepeatIn(text)) return text;
    return text
      .split(MARKER)
      .map((piece, index) => (index % 2 === 1 ? piece : replaced(piece, this.#repeatsIn(piece))))
      .join("");
  }

  #markOpening(letters: string): void {
    this.#openings ??= new Uint8Array(OPENINGS);
    // A shorter value stands for every opening that ends with it.
    const length = Math.min(letters.length, LEAST_CLIPPED);
    let opening = 0;
    for (let index = 0; index < length; index++) opening = advance(opening, letters.charCodeAt(index));
    for (; opening < OPENINGS; opening += 1 << (4 * length)) this.#openings[opening] = 1;
  }

  #mayRepeatIn(text: string): boolean {
    const openings = this.#openings;
    for (let index = 0, opening = 0; openings && index < text.length; index++) {
      const code = letterAt(text, index);
      if (code === 0) continue;
      opening = advance(opening, code);
      if (openings[opening]) return true;
    }
    return false;
  }

  /** The repeats of any value in `text`, ordered by start. They may overlap. */
  #repeatsIn(text: string): Repeat[] {
    const normalised = normalise(text);
    const { letters } = normalised;
    const repeats: Repeat[] = [];
    for (let from = 0; from < letters.length - 1; from++) {
      const byLength = this.#index.get(startOf(letters, from));
      if (!byLength) continue;
      for (const [length, byLetters] of byLength) {
        for (const value of byLetters.get(letters.slice(from, from + length)) ?? []) {
          const repeat = repeatOf(value, text, normalised, from, from + length);
          if (repeat) repeats.push(repeat);
        }
      }
    }
    for (const { 0: word, index } of text.includes("…") ? text.matchAll(/(?<!\S)\S{4,300}…/g) : []) {
      const clipped = this.#clippedIn(word);
      if (clipped) repeats.push({ ...clipped, start: index + clipped.start, end: index + clipped.end });
    }
    return repeats.sort((a, b) => a.start - b.start);
  }

  /** Finds the start of a value at the end of a word that was clipped with an ellipsis. */
  #clippedIn(word: string): Repeat | undefined {
    const { letters, offsets } = normalise(word);
    for (let from = 0; from <= letters.length - LEAST_CLIPPED; from++) {
      const rest = letters.slice(from);
      for (const byLetters of this.#index.get(startOf(letters, from))?.values() ?? []) {
        for (const [whole, [value]] of byLetters) {
          const isWord = value !== undefined && !/\s/.test(value.text);
          if (isWord && whole.startsWith(rest))
            return { start: offsets[from] ?? 0, end: word.length - 1, kind: value.kind };
        }
      }
    }
    return undefined;
  }
}

function normalise(text: string): NormalisedText {
  const codes = new Uint16Array(text.length);
  const offsets: number[] = [];
  for (let index = 0; index < text.length; index++) {
    const code = letterAt(text, index);
    if (code === 0) continue;
    codes[offsets.length] = code;
    offsets.push(index);
  }
  return { letters: Buffer.from(codes.buffer, 0, 2 * offsets.length).toString("utf16le"), offsets };
}

/** The lower-case code of a letter or digit, and 0 for anything else. */
function letterAt(text: string, index: number): number {
  const code = text.charCodeAt(index);
  if ((code >= 97 && code <= 122) || (code >= 48 && code <= 57)) return code;
  if (code >= 65 && code <= 90) return code + 32;
  const character = code > 127 && text[index];
  return character && NOT_ASCII_LETTER.test(character) ? character.toLowerCase().charCodeAt(0) : 0;
}

/** Drops the oldest letter of an opening, and adds four bits of the next. */
function advance(opening: number, code: number): number {
  return ((opening << 4) | (code & 15)) & (OPENINGS - 1);
}

function startOf(letters: string, from: number): number {
  return (letters.charCodeAt(from) << 16) | letters.charCodeAt(from + 1);
}

function repeatOf(
  value: HiddenValue,
  text: string,
  { offsets }: NormalisedText,
  from: number,
  to: number,
): Repeat | undefined {
  const first = offsets[from] ?? 0;
  const last = (offsets[to - 1] ?? 0) + 1;
  if (value.match !== "anywhere" && !(isBetweenWords(text, first) && isBetweenWords(text, last))) return undefined;
  // Punctuation at the ends of a value, as in `hunter2!`, is a part of it.
  const start = first - (normalise(value.text.slice(0, 20)).offsets[0] ?? 0);
  if (start >= 0 && text.startsWith(value.text, start))
    return { start, end: start + value.text.length, kind: value.kind };
  return value.match === "exact" ? undefined : { start: first, end: last, kind: value.kind };
}

function isBetweenWords(text: string, index: number): boolean {
  if (letterAt(text, index - 1) === 0 || letterAt(text, index) === 0) return true;
  const around = text.slice(Math.max(0, index - 2), index + 1);
  // An escape such as `\n`, or a camelCase boundary as in `userDana`, also separates two words.
  return UNSPACED.test(around) || /^\\[nrt]|\p{Ll}\p{Lu}$/u.test(around);
}

/** Repeats that overlap or touch get one marker. */
function replaced(text: string, repeats: Repeat[]): string {
  let result = "";
  let copied = 0;
  for (const { start, end, kind } of repeats) {
    const gap = text.slice(copied, start);
    if (copied === 0 || (gap !== "" && gap !== " ")) result += `${gap}[redacted ${kind}]`;
    copied = Math.max(copied, end);
  }
  return result + text.slice(copied);
}
