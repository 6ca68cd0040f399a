// What earlier conversations have to say to a prompt or a task, which is often nothing.
import { FAILURE_SPEAKER } from "../../knowledge/sessions/failures/failure.ts";
import type { Store } from "../../store/db/store.ts";
import type { Entry } from "../../store/entries/entry.ts";
import { isLearnt } from "../../store/entries/learnt.ts";
import { type Intent, isPleasantry } from "../../store/indexes/intent.ts";
import { entriesOn, type Shelf } from "../../store/indexes/shelves.ts";
import { termFinder } from "../rank/excerpt.ts";
import { type Answer, chooseAnswers, type Room } from "../rank/outcomes/answers.ts";
import { lastWordOn } from "../rank/outcomes/last-word.ts";
import type { Weighed } from "../rank/outcomes/weighed.ts";
import { tellsNothing } from "../rank/outcomes/wording.ts";
import type { Found } from "../rank/search.ts";
import { relevance } from "./relevance.ts";

/**
 * The points that the best passage needs. Among many messages one matches by chance, above all with a short order such
 * as "tail the log", whose every word some message has. A long prompt is near in meaning to much.
 */
const BAR = {
  least: 0.5,
  perTenfold: 1.3,
  perTerms: 1.6,
  byKeywords: { least: 1.2, perTenfold: 0.55 },
  short: 0.6,
  vague: 6,
  offSubject: 1,
  followUp: 1.3,
  asksWhy: -1.5,
  match: -6,
};
/** A prompt with fewer terms than this is short. */
const USUAL_TERMS = 5;
const QUESTION = /^\W*(?:what|which|why|how|where|when|who)|[?？]\W*$/i;
/** This many points above the bar make a passage e times as likely to be wanted as not. */
const POINTS_PER_LOG_ODDS = 2;
/** Such a prompt goes on with what is in the agent's context. */
const FOLLOW_UP = /^\W*(?:also|yes|yeah|ok|okay|no|and|but|so|great|now|what about|hm+|ah|oh)\b/i;
const ASKS_WHY = /\b(?:why|did we|reason|again|still|any ?more)\b/i;
/** How many of the best notes are looked at for a later word. */
const NOTES_FOLLOWED_UP = 2;

export interface PastRequest {
  found: Found;
  intent: Intent;
  /** The shelves of conversations that were searched. */
  shelves: Shelf[];
  /** The notes that are to be given, best first. */
  notes: Entry[];
  mayQuote(entry: Entry): boolean;
  /** The least chance that the best passage is wanted. */
  threshold: number;
}

/** Gives a function that fits the answers to a room, best first. A later word on the best, or on a note, comes too. */
export function pastAnswers(store: Store, request: PastRequest): (room: Room) => Answer[] {
  const { found, shelves, notes, mayQuote, threshold } = request;
  if (shelves.length === 0) return () => [];
  const telling = found.passages().filter((passage) => mayQuote(passage.entry) && isTelling(passage, found));
  const passages = telling[0] && chanceOf(telling[0], request) >= threshold ? telling : [];
  const best = passages.slice(0, 1);
  const statements = [
    // A learnt rule is replaced by a later contrary one, and needs no such search.
    ...notes
      .filter((note) => !isLearnt(note))
      .slice(0, NOTES_FOLLOWED_UP)
      .map(({ text, updated_at }) => ({ text, at: updated_at })),
    ...best.map(({ text, entry }) => ({ text, at: entry.created_at, seq: entry.seq })),
  ];
  const lastWords = statements.flatMap((statement) => lastWordOn(store, statement, shelves, mayQuote) ?? []);
  return (room) => chooseAnswers(passages, room, [...lastWords, ...best]);
}

function isTelling(passage: Weighed, { query }: Found): boolean {
  const { entry, text } = passage;
  // A failure is given with its fix, and only for its error.
  if (entry.speaker === FAILURE_SPEAKER || text === query.text) return false;
  return !tellsNothing(passage) && !isPleasantry(text);
}

function chanceOf(best: Weighed, { found, intent, shelves }: PastRequest): number {
  const { text, terms } = found.query;
  const tenfolds = Math.log10(entriesOn(shelves));
  const shortness = Math.max(USUAL_TERMS - terms.length, 0) / (QUESTION.test(text) ? 2 : 1);
  const hits = found.hits.filter(({ seq }) => best.exchange.messages.some((message) => message.seq === seq));
  const match = Math.max(0, ...hits.map((hit) => relevance(hit, found, intent, shelves)));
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
    // A good answer to a precise question can be in quite other words.
    BAR.match * (match - 0.5) * (match > 0.5 ? 1 : intent.vagueness);
  return 1 / (1 + Math.exp((bar - best.points) / POINTS_PER_LOG_ODDS));
}
