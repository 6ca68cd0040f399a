import { clip } from "../../base/text.ts";
import { type Budget, shareOf } from "./budget.ts";
import { type Category, type Sentence, sentencesOf } from "./sentences.ts";

/** A sentence scores less for each better one of the same categories, so that a flood of errors leaves room. */
const FADING = 0.9;
/** No sentence takes more of the room than this. */
const SENTENCE_SHARE = 0.5;

export interface Shrunk {
  text: string;
  /** How many sentences were left out, and how many in each category, not counting repeats. */
  dropped: { sentences: number } & Record<Category, number>;
}

export interface ShrinkOptions {
  /** The share of the budget that the text may take. */
  room?: number;
  /** Sentences that have these are favoured. */
  terms?: string[];
}

/** The sentences most worth keeping, word for word and in their order. */
export function shrink(text: string, budget: Budget, { room = 1, terms = [] }: ShrinkOptions = {}): Shrunk {
  if (shareOf(text, budget) <= room) return { text, dropped: tally([]) };
  const all = sentencesOf(text, terms);
  const sentences = withoutRepeats(all);
  const kept = new Set<Sentence>();
  // Rounding must not carry the sum past the limit.
  let left = room - 1e-9;
  for (const sentence of bestFirst(sentences)) {
    while (shareOf(sentence.text, budget) > room * SENTENCE_SHARE && sentence.text.length > 2) {
      sentence.text = clip(sentence.text, Math.floor(sentence.text.length * 0.9));
    }
    const share = shareOf(sentence.text, budget);
    if (share > left) continue;
    left -= share;
    kept.add(sentence);
  }
  const lines = Map.groupBy(
    sentences.filter((sentence) => kept.has(sentence)),
    ({ line }) => line,
  );
  return {
    text: [...lines.values()].map((line) => line.map((sentence) => sentence.text).join(" ")).join("\n"),
    dropped: { ...tally(sentences.filter((sentence) => !kept.has(sentence))), sentences: all.length - kept.size },
  };
}

/** Of lines that differ only in their numbers, as a log's do, the last stays. Decisions and open items must be equal. */
function withoutRepeats(sentences: Sentence[]): Sentence[] {
  const keyOf = ({ text, categories }: Sentence): string =>
    categories.includes("decisions") || categories.includes("openItems")
      ? text
      : text.replace(/(?<![\w/])\d+|(?<=\dT)\d+/g, "0");
  const last = new Set(new Map(sentences.map((sentence) => [keyOf(sentence), sentence])).values());
  return sentences.filter((sentence) => last.has(sentence));
}

function bestFirst(sentences: Sentence[]): Sentence[] {
  const alike = Map.groupBy(
    sentences.toSorted((a, b) => b.score - a.score),
    ({ categories }) => categories.join(),
  );
  return [...alike.values()]
    .flatMap((group) =>
      // A score falls by half at most, so that even the last error stays above plain prose.
      group.map((sentence, rank) => ({ sentence, score: sentence.score * (0.5 + 0.5 * FADING ** rank) })),
    )
    .sort((a, b) => b.score - a.score)
    .map(({ sentence }) => sentence);
}

function tally(dropped: Sentence[]): Shrunk["dropped"] {
  const having = (category: Category): number =>
    dropped.filter(({ categories }) => categories.includes(category)).length;
  return {
    sentences: dropped.length,
    decisions: having("decisions"),
    openItems: having("openItems"),
    errors: having("errors"),
    paths: having("paths"),
  };
}
