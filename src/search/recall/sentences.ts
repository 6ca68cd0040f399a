import { termFinder } from "../rank/excerpt.ts";

/** The kinds of content worth keeping, with their points and patterns. A sentence scores for each that matches. */
const CATEGORIES = {
  decisions: [
    5,
    /\b(?:decid(?:ed?|ing)|decisions?|agreed|cho(?:se|sen)|settled on|go(?:ing)? with|went with|opted|switch(?:ed|ing) to|instead of|rather than|from now on|we(?:'ll| will)? use|must(?: not)?|never|always|do not|don't|root cause)\b|решили|решение/i,
  ],
  openItems: [
    5,
    /\b(?:to-?do|to do:|fixme|tbd|next(?::| steps?)|still (?:needs?|ha(?:ve|s) to|fail|open|missing)\w*|not yet|remain(?:s|ing)|left to|needs? to|open (?:items?|questions?)|follow[- ]up|block(?:ed|er)|unresolved|pending)|^\s*[-*] \[ \]|осталось/i,
  ],
  errors: [
    4,
    /(?:error|exception)s?\b|\b(?:fail(?:s|ed|ing|ure)?|panic\w*|fatal|crash\w*|denied|timed out|exit code)\b|ошибк/i,
  ],
  paths: [3, /\w\/[\w.-]{1,80}\/\w|\w\w\.(?!com\b|org\b)[a-z][a-z0-9]{0,4}(?![\w(])|\b(?:src|lib|app|tests?|docs)\/\w/],
} as const;
export type Category = keyof typeof CATEGORIES;

/** Matches code, identifiers and figures, which say more than the prose round them. */
const DETAIL = /`|\d|[a-z][A-Z]|\w_\w/;
/** Further points. The first sentence tends to state the goal, the last the outcome, and later ones are newer. */
const WEIGHT = { term: 3, detail: 0.5, novelty: 2, opening: 4, ending: 2, lateness: 1 };
const SENTENCE_END = /(?<=[^\d\s][.!?]|\S\d[.!?])(?<!\b(?:e\.g|i\.e|vs)\.) +|(?<=[。！？])/;
/** Cuts a long sentence into parts of at most 400 characters. */
const STRETCH = /.{1,400}(?:\s|$)|.{1,400}/gsu;
/** A line break in wrapped prose: after a long line, in a sentence that ends soon. A log's lines do not match. */
const WRAP =
  /\n(?<=.{60}[\p{L}`,;)]\n) {0,4}(?=[\p{Ll}`(](?:.{0,200}\n {0,4}[\p{Ll}`(]){0,3}.{0,200}?[\p{L}`)][.!?](?:\s|$))/gu;
const HAS_WORD = /[\p{L}\p{N}]/u;
const HEADING = /^\s{0,8}(?:#{1,6} .{1,60}|[^.]{1,60}:\W{0,2})$/;
const LIST_ITEM = /^\s*(?:[-*•]|\d{1,3}[.)]) /;

export interface Sentence {
  text: string;
  line: number;
  categories: Category[];
  score: number;
}

/** A text's sentences in order, each scored for its use to someone who takes over the work. */
export function sentencesOf(text: string, terms: string[]): Sentence[] {
  const termsIn = termFinder(terms);
  const noveltyOf = noveltyWithin(text);
  const lines = text
    .replace(WRAP, " ")
    .split("\n")
    .filter((line) => HAS_WORD.test(line) && !/^\s*```/.test(line));
  // The items under "Decisions:" or "## Next steps" get their heading's categories, whatever their own words.
  let inherited: Category[] = [];
  const sentences = lines.flatMap((whole, line) => {
    if (HEADING.test(whole)) inherited = categoriesOf(whole);
    else if (!LIST_ITEM.test(whole)) inherited = [];
    return splitLine(whole).map((part) => {
      const categories = [...new Set([...categoriesOf(part), ...inherited])];
      const score =
        categories.reduce((sum, category) => sum + CATEGORIES[category][0], 0) +
        WEIGHT.term * Math.sqrt(termsIn(part).length) +
        WEIGHT.detail * Number(DETAIL.test(part)) +
        WEIGHT.novelty * noveltyOf(part) +
        (WEIGHT.lateness * line) / lines.length;
      return { text: part, line, categories, score };
    });
  });
  const first = sentences[0];
  const last = sentences.at(-1);
  if (first) first.score += WEIGHT.opening;
  if (last) last.score += WEIGHT.ending;
  return sentences;
}

function splitLine(line: string): string[] {
  return line
    .split(SENTENCE_END)
    .flatMap((sentence) => sentence.match(STRETCH) ?? [])
    .map((sentence) => sentence.trim().replace(/ {2,}/g, " "))
    .filter((sentence) => HAS_WORD.test(sentence));
}

function categoriesOf(text: string): Category[] {
  return (Object.keys(CATEGORIES) as Category[]).filter((category) => CATEGORIES[category][1].test(text));
}

/** From 0 to 1: how much of a sentence is said nowhere else in the text. "Done." is too short to say much. */
function noveltyWithin(text: string): (sentence: string) => number {
  const wordsOf = (part: string): string[] => part.toLowerCase().match(/\p{L}{3,}/gu) ?? [];
  const uses = new Map<string, number>();
  for (const word of wordsOf(text)) uses.set(word, (uses.get(word) ?? 0) + 1);
  return (sentence) => {
    const words = wordsOf(sentence);
    return words.reduce((sum, word) => sum + 1 / (uses.get(word) ?? 1), 0) / Math.max(words.length, 6);
  };
}
