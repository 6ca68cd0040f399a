import { oneLine } from "../../base/text.ts";
import { pointsOf } from "./cues.ts";
import { gistOf } from "./gist.ts";
import { ownSentences } from "./own-words.ts";

const POINTS = { rule: 3, emphatic: 5 };
const INTERRUPTIONS = ["refusal", "mid-turn"];
const MAX_QUOTE_CHARS = 260;
/** A longer sentence describes a task or a design. */
const MAX_SENTENCE_CHARS = 200;
const FILLER =
  /^(?:(?:oh|ok(?:ay)?|yes|yeah|yep|no(?=,)|nope|nah|hmm+|um+|ugh|and|but|also|so|btw|great|which means)\b[\s,.:-]*)+/i;
/** How a sentence opens that gives the reason for the one before it, or adds to it. */
const FOLLOWS_ON =
  /^(?:because|otherwise|instead|(?:it|that|they)(?:'s|'re| is| are| needs?| breaks?| \w+s)\b|(?:and )?(?:we|you) also|use\b)/i;
/** After a dash, a statement gives the reason, while a request is another matter. */
const STATES = /^(?:the|our|this|there)\b/i;
/** How a sentence opens that makes no sense without the one before it. */
const LEANS_BACK = /^(?:it|they|that)\b|\b(?:do|use|run|touch|edit|commit|add) (?:it|that|them|those)\b/i;

export interface StatedRule {
  /** The sentence that states it. */
  sentence: string;
  /** That sentence, with a neighbour if it needs one. */
  quote: string;
  isEmphatic: boolean;
}

/** The lasting instructions in a message that a person typed. */
export function rulesStatedIn(message: string, tags: string[] = []): StatedRule[] {
  const isInterruption = tags.some((tag) => INTERRUPTIONS.includes(tag));
  const rules: StatedRule[] = [];
  for (const sentences of ownSentences(message)) {
    for (const [position, sentence] of sentences.entries()) {
      if (sentence.length > MAX_SENTENCE_CHARS || sentence.endsWith(":") || rules.at(-1)?.quote.includes(sentence))
        continue;
      const points = pointsOf(sentence, isInterruption);
      if (points < POINTS.rule) continue;
      const quote = quoteOf(sentence, sentences[position - 1], sentences[position + 1]);
      if (gistOf(quote).size > 0) rules.push({ sentence, quote, isEmphatic: points >= POINTS.emphatic });
    }
  }
  return rules;
}

export function tidyQuote(words: string): string {
  return oneLine(words)
    .replace(/^\((.*)\)$/, "$1")
    .replace(FILLER, "")
    .replace(/(?: [-–—]|[,;])$/, "");
}

function quoteOf(sentence: string, before = "", after = ""): string {
  const needsContext = LEANS_BACK.test(sentence) || gistOf(sentence).size === 0;
  const goesOn = FOLLOWS_ON.test(after) || (/ [-–—]$/.test(sentence) && STATES.test(after));
  const quotes = [
    [needsContext ? before : "", sentence, goesOn ? after : ""],
    [needsContext ? before : "", sentence],
  ];
  return (
    quotes.map((parts) => tidyQuote(parts.join(" "))).find(({ length }) => length <= MAX_QUOTE_CHARS) ??
    tidyQuote(sentence)
  );
}
