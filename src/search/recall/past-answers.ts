// What earlier conversations have to say to a prompt or a task, which is often nothing.
import type { Exchange } from "../../knowledge/sessions/exchanges.ts";
import { FAILURE_SPEAKER } from "../../knowledge/sessions/failures/failure.ts";
import type { Store } from "../../store/db/store.ts";
import type { Entry } from "../../store/entries/entry.ts";
import { isPleasantry } from "../../store/indexes/intent.ts";
import { type Answer, chooseAnswers, type Room } from "../rank/outcomes/answers.ts";
import { lastWordOn, objectionTo } from "../rank/outcomes/last-word.ts";
import type { Weighed } from "../rank/outcomes/weighed.ts";
import { setsTask, tellsNothing } from "../rank/outcomes/wording.ts";
import { chanceOf, matchOf, type Searched } from "./answer-bar.ts";
import { againstBar, type Explain } from "./explain.ts";

/** How many of the best notes are looked at for a later word. */
const NOTES_FOLLOWED_UP = 2;
/** The `relevance` that an exchange needs to come along with the best. */
const LEAST_MATCH = 0.25;

export interface PastRequest extends Searched {
  /** The notes that are to be given, best first. */
  notes: Entry[];
  mayQuote(entry: Entry): boolean;
  /** Texts that the agent is given anyway, such as a rule in the words of its message. */
  said?: string[];
  /** The least chance that the best passage is wanted. */
  threshold: number;
  explain?: Explain;
}

/** Gives a function that fits the answers to a room, best first. A later word on the best, or on a note, comes too. */
export function pastAnswers(store: Store, request: PastRequest): (room: Room) => Answer[] {
  const { shelves, notes, mayQuote, threshold } = request;
  if (shelves.length === 0) return () => [];
  const all = tellingPassages(request);
  const chance = all[0] ? chanceOf(all[0], request) : 0;
  const telling = chance >= threshold ? all : [];
  if (all[0])
    request.explain?.(all[0].entry, `the best passage of a conversation: ${againstBar("chance", chance, threshold)}`);
  const matches = new Map<Exchange, number>();
  const passages = telling.filter(
    ({ exchange }) =>
      exchange === telling[0]?.exchange ||
      matches.getOrInsertComputed(exchange, () => matchOf(exchange, request)) >= LEAST_MATCH,
  );
  const best = passages.slice(0, 1);
  const statements = [
    ...notes.slice(0, NOTES_FOLLOWED_UP).map(({ text, updated_at }) => ({ text, at: updated_at })),
    ...best.map(({ text, entry }) => ({ text, at: entry.created_at, seq: entry.seq })),
  ];
  const lastWords = statements.flatMap((statement) => lastWordOn(store, statement, shelves, mayQuote) ?? []);
  const objections = best.flatMap(({ exchange }) => objectionTo(store, exchange, mayQuote) ?? []);
  for (const { entry } of lastWords) request.explain?.(entry, "it is a later word on the same subject");
  for (const { entry } of objections) request.explain?.(entry, "it is your objection to the best answer");
  return (room) => chooseAnswers(passages, room, [...lastWords, ...best, ...objections]);
}

function tellingPassages({ found, mayQuote, said = [] }: PastRequest): Weighed[] {
  const isSaid = ({ text }: Weighed): boolean =>
    said.some((other) => other.includes(text) || (text.includes(other) && other.length > text.length / 2));
  // A failure is given with its fix, and only for its error.
  const telling = found
    .passages()
    .filter(({ entry, text }) => entry.speaker !== FAILURE_SPEAKER && text !== found.query.text && !isPleasantry(text))
    .filter((passage) => !tellsNothing(passage));
  const byExchange = Map.groupBy(telling, ({ exchange }) => exchange);
  return telling.filter((passage) => {
    const { entry, exchange } = passage;
    const together = byExchange.get(exchange) ?? [];
    // What is left of an exchange whose best was given does not answer.
    if (isSaid(passage) || isSaid(together[0] ?? passage) || !mayQuote(entry)) return false;
    const hasOutcome = together.some((other) => other.entry !== exchange.request && mayQuote(other.entry));
    return hasOutcome || !setsTask(passage);
  });
}
