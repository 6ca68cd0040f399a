// Whether the best passage of earlier conversations is good enough to be given unasked.
import type { Exchange } from "../../knowledge/sessions/exchanges.ts";
import type { Intent } from "../../store/indexes/intent.ts";
import { entriesOn, type Shelf } from "../../store/indexes/shelves.ts";
import { termFinder } from "../rank/excerpt.ts";
import type { Weighed } from "../rank/outcomes/weighed.ts";
import type { Found } from "../rank/search.ts";
import { relevance } from "./relevance.ts";

/**
 * The points that the best passage needs. Among many messages one matches by chance, above all with a short order such
 * as "tail the log", whose every word some message has. A long prompt is near in meaning to much.
 */
const BAR = {
  least: 0.5,
  perTenfold: 1.5,
  perTerms: 1.6,
  byKeywords: { least: 1.2, perTenfold: 0.35 },
  short: 0.6,
  vague: 6,
  offSubject: 1,
  followUp: 1.3,
  asksWhy: -1.5,
  match: -6,
};
const DOUBT_OF_KEYWORDS = 5;
/** A prompt with fewer terms than this is short. */
const USUAL_TERMS = 5;
const QUESTION = /^\W*(?:what|which|why|how|where|when|who)|[?？]\W*$/i;
/** This many points above the bar make a passage e times as likely to be wanted as not. */
const POINTS_PER_LOG_ODDS = 2;
/** Such a prompt goes on with what is in the agent's context. */
const FOLLOW_UP = /^\W*(?:also|yes|yeah|ok|okay|no|and|but|so|great|now|what about|hm+|ah|oh)\b/i;
const ASKS_WHY = /\b(?:why|did we|reason|again|still|any ?more)\b/i;

export interface Searched {
  found: Found;
  intent: Intent;
  /** The shelves of conversations that were searched. */
  shelves: Shelf[];
}

/** The best `relevance` among an exchange's messages. */
export function matchOf({ messages }: Exchange, { found, intent, shelves }: Searched): number {
  const hits = found.hits.filter(({ seq }) => messages.some((message) => message.seq === seq));
  return Math.max(0, ...hits.map((hit) => relevance(hit, found, intent, shelves)));
}

/** From 0 to 1, how likely the passage is to be wanted. */
export function chanceOf(best: Weighed, request: Searched): number {
  const { found, intent, shelves } = request;
  const { text, terms } = found.query;
  const tenfolds = Math.log10(entriesOn(shelves));
  const shortness = Math.max(USUAL_TERMS - terms.length, 0) / (QUESTION.test(text) ? 2 : 1);
  const match = matchOf(best.exchange, request);
  // A poor match counts against a vague prompt only: the answer to a precise one can be in quite other words.
  const doubt = intent.vagueness * (found.keywordsOnly ? DOUBT_OF_KEYWORDS : 1);
  const bar =
    BAR.least +
    (BAR.perTenfold + BAR.short * shortness) * tenfolds +
    (found.keywordsOnly
      ? BAR.byKeywords.least + BAR.byKeywords.perTenfold * tenfolds
      : BAR.perTerms * Math.log(terms.length)) +
    BAR.vague * intent.vagueness ** 2 +
    BAR.offSubject * Number(termFinder(intent.subject)(best.text).length === 0) +
    BAR.followUp * Number(FOLLOW_UP.test(text)) +
    BAR.asksWhy * Number(ASKS_WHY.test(text)) +
    BAR.match * (match - 0.5) * (match > 0.5 ? 1 : doubt);
  return 1 / (1 + Math.exp((bar - best.points) / POINTS_PER_LOG_ODDS));
}
