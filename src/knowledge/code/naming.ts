import { termsOfToken } from "../../store/indexes/terms.ts";
import { namesIn } from "./symbols.ts";

/** A name that a query spells out, as `Session.close` gives `close` with the owner `Session`. */
export interface Mention {
  name: string;
  owners: string[];
  /** The query is this name and nothing else. */
  alone: boolean;
}

const QUALIFIED_WORD = /[\p{L}_$][\p{L}\p{N}_$]*(?:(?:::|->|[.#\\])[\p{L}_$][\p{L}\p{N}_$]*)*/gu;
const SHAPED_LIKE_CODE = /\p{Ll}\p{Lu}|\p{Lu}{2}\p{Ll}{2}|[_.:>#\\]/u;
const WORD_BREAK = /[^\p{L}\p{N}]+|(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u;
const MAX_MENTIONS = 8;
/** The score of an abbreviation (`auth`) or of a part of a compound (`urldispatcher`). The same word scores 1. */
const PARTIAL_LIKENESS = 0.7;

export function mentionsIn(query: string): Mention[] {
  const words = query.match(QUALIFIED_WORD) ?? [];
  const alone = words.length === 1;
  return words
    .filter((word) => alone || SHAPED_LIKE_CODE.test(word) || query.includes(`\`${word}`) || query.includes(`${word}(`))
    .slice(0, MAX_MENTIONS)
    .map(namesIn)
    .map((names) => ({ name: names.at(-1) ?? "", owners: names.slice(0, -1), alone }));
}

/**
 * Gives a function that says, from 0 to 1, how well a file's or a symbol's name fits the terms: how much of the name
 * they explain, and how many of them it covers. A term that is in most of the `paths` tells none of them apart.
 */
export function nameFitter(terms: string[], paths: string[]): (name: string) => number {
  const known = new Map<string, number[]>();
  /** For each word of the name, its likeness to each term. */
  const compared = (name: string): number[][] =>
    name
      .split(WORD_BREAK)
      .flatMap(termsOfToken)
      .map((word) => known.getOrInsertComputed(word, () => terms.map((term) => likeness(term, word))));

  const inPaths = paths.map(compared);
  const rarities = terms.map((_, term) => {
    const holders = inPaths.filter((words) => words.some((word) => word[term])).length;
    return Math.log(1 + paths.length / (1 + holders)) / Math.log(1 + paths.length);
  });
  return (name) => {
    const words = compared(name);
    const explained = mean(words.map((word) => Math.max(0, ...word)));
    if (!explained) return 0;
    const covered = mean(rarities.map((rarity, term) => rarity * Math.max(...words.map((word) => word[term] ?? 0))));
    return Math.sqrt(explained * covered);
  };
}

function likeness(term: string, word: string): number {
  if (term === word) return 1;
  const [short, long] = term.length < word.length ? [term, word] : [word, term];
  const isPart = short.length > 3 ? long.includes(short) : short.length === 3 && long.startsWith(short);
  return isPart ? PARTIAL_LIKENESS : 0;
}

function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / (values.length || 1);
}
