import { termFinder } from "../rank/excerpt.ts";

/** What is worth keeping, and how much. A sentence earns each that it shows. */
const SIGNS = {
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
export type Sign = keyof typeof SIGNS;

/** Code, names and figures say more than the prose round them. */
const DETAIL = /`|\d|[a-z][A-Z]|\w_\w/;
/** The opening tends to state the goal, and the end the last state. Between them, later is more current. */
const WEIGHT = { term: 3, detail: 0.5, novelty: 2, opening: 4, ending: 2, lateness: 1 };
const SENTENCE_END = /(?<=[^\d\s][.!?]|\S\d[.!?])(?<!\b(?:e\.g|i\.e|vs)\.) +|(?<=[。！？])/;
/** A longer sentence is taken a stretch at a time. */
const STRETCH = /.{1,400}(?:\s|$)|.{1,400}/gsu;
/** A break in the middle of a sentence: a long line runs on into one that ends it. A log's lines end no sentences. */
const WRAP =
  /\n(?<=.{60}[\p{L}`,;)]\n) {0,4}(?=[\p{Ll}`(](?:.{0,200}\n {0,4}[\p{Ll}`(]){0,3}.{0,200}?[\p{L}`)][.!?](?:\s|$))/gu;
const HAS_WORD = /[\p{L}\p{N}]/u;
const HEADING = /^\s{0,8}(?:#{1,6} .{1,60}|[^.]{1,60}:\W{0,2})$/;
const LIST_ITEM = /^\s*(?:[-*•]|\d{1,3}[.)]) /;

export interface Sentence {
  text: string;
  line: number;
  signs: Sign[];
  worth: number;
}

/** A text's sentences in order, each with what it is worth to someone who takes the work up. */
export function sentencesOf(text: string, terms: string[]): Sentence[] {
  const termsIn = termFinder(terms);
  const noveltyOf = noveltyWithin(text);
  const lines = text
    .replace(WRAP, " ")
    .split("\n")
    .filter((line) => HAS_WORD.test(line) && !/^\s*```/.test(line));
  // The items under "Decisions:" or "## Next steps" are what their heading says, whatever their own words.
  let inherited: Sign[] = [];
  const sentences = lines.flatMap((whole, line) => {
    if (HEADING.test(whole)) inherited = signsOf(whole);
    else if (!LIST_ITEM.test(whole)) inherited = [];
    return splitLine(whole).map((part) => {
      const signs = [...new Set([...signsOf(part), ...inherited])];
      const worth =
        signs.reduce((sum, sign) => sum + SIGNS[sign][0], 0) +
        WEIGHT.term * Math.sqrt(termsIn(part).length) +
        WEIGHT.detail * Number(DETAIL.test(part)) +
        WEIGHT.novelty * noveltyOf(part) +
        (WEIGHT.lateness * line) / lines.length;
      return { text: part, line, signs, worth };
    });
  });
  const first = sentences[0];
  const last = sentences.at(-1);
  if (first) first.worth += WEIGHT.opening;
  if (last) last.worth += WEIGHT.ending;
  return sentences;
}

function splitLine(line: string): string[] {
  return line
    .split(SENTENCE_END)
    .flatMap((sentence) => sentence.match(STRETCH) ?? [])
    .map((sentence) => sentence.trim().replace(/ {2,}/g, " "))
    .filter((sentence) => HAS_WORD.test(sentence));
}

function signsOf(text: string): Sign[] {
  return (Object.keys(SIGNS) as Sign[]).filter((sign) => SIGNS[sign][1].test(text));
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
