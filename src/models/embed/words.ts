import { STOP_WORDS } from "../../store/indexes/stop-words.ts";
import { UNSPACED } from "../../store/indexes/terms.ts";

// A word, a part of an identifier, or a run of a script that has no capitals.
const WORD = /\p{Lu}?[\p{Ll}\p{M}]{2,}|\p{Lu}{2,}(?!\p{Ll})|[\p{Lo}\p{Lm}][\p{Lo}\p{Lm}\p{M}]*/gu;
const ASCII_WORD = /[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])/g;
const NON_ASCII_LETTER = /[^\P{L}\0-\x7f]/u;
const HAS_UNSPACED = new RegExp(`[${UNSPACED}]`, "u");
const LATIN = /^\p{sc=Latn}/u;
/** Hashes and encoded data, whose pieces would be an endless supply of new words. */
const LONG_RUN = /[A-Za-z\d]{20,}/g;
const SCATTERED_DIGITS = /\d[A-Za-z]+\d/;
const MAX_WORD_CHARS = 32;

const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });

/** The words that carry a text's meaning, in lower case and in order. An English model is given Latin ones only. */
export function meaningfulWords(text: string, multilingual: boolean): string[] {
  const plain = text.replace(LONG_RUN, (run) => (SCATTERED_DIGITS.test(run) ? " " : run));
  const found = NON_ASCII_LETTER.test(plain)
    ? (plain.match(WORD) ?? []).filter((word) => multilingual || LATIN.test(word)).flatMap(splitUnspaced)
    : (plain.match(ASCII_WORD) ?? []);
  return found
    .map((word) => word.toLowerCase())
    .filter((word) => word.length <= MAX_WORD_CHARS && !STOP_WORDS.has(word));
}

function splitUnspaced(run: string): string[] {
  return HAS_UNSPACED.test(run) ? Array.from(segmenter.segment(run), ({ segment }) => segment) : [run];
}
