import { stemmer as stemRussian } from "@orama/stemmers/russian";
import { stem as stemEnglish } from "porter2";

/** Scripts written without spaces, and Korean, whose particles cling to the word. */
export const UNSPACED = String.raw`\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmr}\p{sc=Mymr}`;
const UNSPACED_RUN = new RegExp(`([${UNSPACED}]+)`, "u");
const HAN = /\p{sc=Han}/u;
const NON_ASCII = /[\u0080-\uffff]/;

// A word with what binds it to the next (`snake_case`, `a.b`, `us-east-1`, `don't`) and the tail of `C++` or `C#`.
const ASCII_TOKEN = /\w+(?:[-.']\w+)*(?:\+\+|#)?/g;
const TOKEN = /[\p{L}\p{N}\p{M}_]+(?:[-.'’][\p{L}\p{N}\p{M}_]+)*(?:\+\+|#)?/gu;
const PLAIN_WORD = /^(?:[A-Z]?[a-z]+\d*|\d+)$/;
const CASE_CHANGE = /(?<=[\p{Ll}\d])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/gu;
const ASCII_CASE_CHANGE = /[a-z\d](?=[A-Z])|[A-Z](?=[A-Z][a-z]{2})/g;
const PLAIN_LETTERS: Record<string, string> = {
  ß: "ss",
  ø: "o",
  æ: "ae",
  œ: "oe",
  ł: "l",
  đ: "d",
  ı: "i",
  ё: "е",
  ς: "σ",
};

const MAX_TERM_CHARS = 64;
const MAX_CACHED_TOKENS = 30_000;
const cache = new Map<string, string[]>();

/**
 * The index terms of a text, in order and with repeats. Removing a document from the index runs this again on its text,
 * so any change to the result needs a migration that rebuilds the index.
 */
export function termsOf(text: string): string[] {
  const terms: string[] = [];
  for (const token of tokensOf(text)) for (const term of termsOfToken(token)) terms.push(term);
  return terms;
}

export function tokensOf(text: string): string[] {
  return (NON_ASCII.test(text) ? text.normalize("NFKC").match(TOKEN) : text.match(ASCII_TOKEN)) ?? [];
}

export function termsOfToken(token: string): string[] {
  if (token.length > MAX_TERM_CHARS) return analyse(token);
  let terms = cache.get(token);
  if (terms) return terms;
  if (cache.size >= MAX_CACHED_TOKENS) cache.clear();
  // A match is a view into its whole text, which the cache must not keep alive.
  const copy = Buffer.from(token).toString();
  terms = analyse(copy);
  cache.set(copy, terms);
  return terms;
}

/** A single character of an unspaced script, which says little beside the pairs that it is part of. */
export function isLoneIdeograph(term: string): boolean {
  return term.length === 1 && HAN.test(term);
}

function analyse(token: string): string[] {
  if (!NON_ASCII.test(token)) return wordTerms(token);
  return token.split(UNSPACED_RUN).flatMap((piece, index) => (index % 2 ? characterTerms(piece) : wordTerms(piece)));
}

/** Overlapping pairs, so that no dictionary is needed; and single ideographs, many of which are words. */
function characterTerms(run: string): string[] {
  const characters = [...run];
  if (characters.length === 1) return characters;
  const pairs = characters.slice(1).map((second, index) => characters[index] + second);
  return [...pairs, ...characters.filter(isLoneIdeograph)];
}

/** An identifier gives its parts and itself, joined so that `getUser` and `get_user` are the same. */
function wordTerms(token: string): string[] {
  if (PLAIN_WORD.test(token)) return [normalise(token)];
  if (/^[a-z](\+\+|#)$/i.test(token)) return [token.toLowerCase()];
  const words = token
    .replace(/['’]s$|\+\+$|#$/gi, "")
    .replace(/(?<=n)['’](?=t$)/i, "")
    .split(/[-.'’]/);
  const parts: string[] = [];
  const wholes: string[] = [];
  for (const word of words) {
    const pieces = piecesOf(word);
    for (const piece of pieces) parts.push(piece);
    if (pieces.length > 1) wholes.push(pieces.join(""));
  }
  if (words.length > 1 && parts.length > 1) wholes.push(parts.join(/^[\d.v]+$/.test(token) ? "+" : ""));
  return [...parts.map(normalisePart), ...wholes.map(normalise)].filter(Boolean);
}

function piecesOf(word: string): string[] {
  const marked = NON_ASCII.test(word) ? word.replace(CASE_CHANGE, "_") : word.replace(ASCII_CASE_CHANGE, "$&_");
  return marked.split("_").filter(Boolean);
}

// Uses the token cache, since the parts of identifiers recur far more often than whole identifiers do.
function normalisePart(part: string): string {
  return PLAIN_WORD.test(part) ? (termsOfToken(part)[0] ?? "") : normalise(part);
}

function normalise(word: string): string {
  const folded = fold(word.slice(0, MAX_TERM_CHARS).toWellFormed());
  if (/^[a-z]+$/.test(folded)) return stemEnglish(folded);
  return /^[а-я]+$/.test(folded) ? stemRussian(folded) : folded;
}

// Marks are dropped only where they are accents; in Hindi or Japanese they make another letter.
function fold(word: string): string {
  const lower = word.toLowerCase();
  if (!NON_ASCII.test(lower)) return lower;
  return lower
    .normalize("NFD")
    .replace(/([\p{sc=Latn}\p{sc=Grek}\p{sc=Arab}\p{sc=Hebr}]|^)\p{M}+/gu, "$1")
    .normalize("NFC")
    .replace(/[ßøæœłđıёς]/g, (letter) => PLAIN_LETTERS[letter] ?? letter);
}
