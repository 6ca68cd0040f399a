import { STOP_WORDS } from "./stop-words.ts";
import { isLoneIdeograph, termsOfToken, tokensOf } from "./terms.ts";

export interface Query {
  /** What is embedded. */
  text: string;
  /** Distinct index terms. */
  terms: string[];
}

const MAX_QUERY_CHARS = 600;
/** How much of each end of a huge query is looked at: people ask before or after what they paste. */
const END_CHARS = 4000;
const MAX_TERMS = 48;

/** Any string is a query. Nothing in it is syntax. */
export function parseQuery(given: string): Query {
  const text = shortenQuery(given.toWellFormed().trim());
  const tokens = tokensOf(text);
  const meaningful = tokens.filter((token) => !STOP_WORDS.has(token.toLowerCase().replace("’", "'")));
  const terms = (meaningful.length > 0 ? meaningful : tokens).flatMap((token) => {
    const ofToken = termsOfToken(token);
    const beyondSingles = ofToken.filter((term) => !isLoneIdeograph(term));
    return beyondSingles.length > 0 ? beyondSingles : ofToken;
  });
  return { text, terms: [...new Set(terms)].slice(0, MAX_TERMS) };
}

/**
 * Shortens a long query, so that pasted text does not drown the question. It keeps the last two questions and the last
 * sentence.
 */
function shortenQuery(text: string): string {
  if (text.length <= MAX_QUERY_CHARS) return text;
  const ends = text.length > 2 * END_CHARS ? `${text.slice(0, END_CHARS)}\n${text.slice(-END_CHARS)}` : text;
  const sentences = [
    ...new Set(ends.split(/(?<=[.!?])\s+|(?<=[。！？])|\n/).map((sentence) => sentence.trim())),
  ].filter(Boolean);
  const questions = sentences.filter((sentence) => /[?？]$/.test(sentence) && tokensOf(sentence).length > 2);
  const wanted = new Set([...questions.slice(-2), sentences.at(-1) ?? ""]);
  // A short question such as "Why is that?", or none at all, needs the first sentence for context.
  if (questions.join(" ").length < 30) wanted.add(sentences[0] ?? "");
  const share = MAX_QUERY_CHARS / wanted.size;
  return sentences
    .filter((sentence) => wanted.has(sentence))
    .map((sentence) => bothEnds(sentence, share))
    .join(" ");
}

function bothEnds(sentence: string, maxChars: number): string {
  const words = sentence.length <= maxChars ? sentence : [...new Set(sentence.split(/\s+/))].join(" ");
  return words.length <= maxChars
    ? words
    : `${words.slice(0, maxChars / 2)} ${words.slice(-maxChars / 2)}`.toWellFormed();
}
