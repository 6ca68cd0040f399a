// A reversal is seldom worded like the question that finds the old decision. It does name what it undoes.
import { type Exchange, exchangeOf, isPerson } from "../../../knowledge/sessions/exchanges.ts";
import type { Store } from "../../../store/db/store.ts";
import { turnsAround } from "../../../store/entries/browse.ts";
import type { Entry } from "../../../store/entries/entry.ts";
import { isInFuture } from "../../../store/entries/foreign.ts";
import { entriesBySeq } from "../../../store/entries/lookup.ts";
import { intentOf } from "../../../store/indexes/intent.ts";
import { parseQuery } from "../../../store/indexes/query.ts";
import { entriesOn, type Shelf } from "../../../store/indexes/shelves.ts";
import { termFinder } from "../excerpt.ts";
import { bestMatches, matchKeywords } from "../keywords.ts";
import { passagesOf } from "./passages.ts";
import type { Weighed } from "./weighed.ts";
import { hasNewLiteral, tellsNothing, wordingPoints } from "./wording.ts";

const READ = { terms: 14, messages: 24, chars: 6000 };
/** How much of the next message is searched for an objection, and how much of it may be quoted. */
const OBJECTION_CHARS = { read: 200, quoted: 400 };
/** The share of a statement's subject, by rarity, that a passage must have to be about the same thing. */
const LEAST_SHARE = 0.3;
/** Among fewer entries, rarity says little, and all terms count alike. */
const ENTRIES_FOR_RARITY = 100;
const POINTS_PER_SHARE = 6;
const UNDOES =
  /\b(?:no longer|any ?more|instead|rather than|from now on|after all|replac(?:ed?|ing)|remov(?:ed?|ing)|renam(?:ed?|ing)|revert\w*|drop(?:ped|ping)?|ditch\w*|scrap\w*|switch(?:ed|ing)?|mov(?:ed?|ing) (?:\S+ ){0,4}(?:to|off|away)|changed|deleted?|rid of|stop(?:ped)? using|(?:is|was|does|did)(?:n['’]t| not)|now (?:is|has|\w+s))\b/i;

/** With this share and a new name or number, a person's words need no such cue. */
const RESTATING_SHARE = 0.5;
/** What is undone is the choice, and not its reason. */
const REASON = /(?<=.{30}),? (?:because|since|so that)\b.*/s;
const OBJECTS =
  /^\W*(?:(?:actually|wait|hm+|oh|sorry|ok(?:ay)?)\W+)*(?:no+(?:pe)?[,.!] |(?:scrap|scratch|undo|revert|forget) (?:that|this|it)\b|never ?mind|on second thought|(?:that|this|it)(?:['’]s| is| was)? (?:not what|wrong|didn['’]?t (?:work|help|fix)|did not (?:work|help|fix))|(?:it(?:['’]s| is)? )?still (?:fail|broken|not|the same|happen))/i;

export interface Statement {
  text: string;
  at: number;
  /** The message that made it, if one did. */
  seq?: number;
}

/** The later passage that most plainly undoes or changes what a statement says, if there is one. */
export function lastWordOn(
  store: Store,
  { text, at, seq = Infinity }: Statement,
  shelves: Shelf[],
  mayQuote: (entry: Entry) => boolean,
): Weighed | undefined {
  const terms = intentOf(parseQuery(text.replace(REASON, ""))).subject.slice(0, READ.terms);
  const { matches, weights } = matchKeywords(store, terms, shelves);
  const termsIn = termFinder(terms);
  const isLater = (entry: Entry): boolean => entry.created_at > at || (entry.created_at === at && entry.seq > seq);
  const isFew = entriesOn(shelves) < ENTRIES_FOR_RARITY;
  const weightOf = (term: string): number => (isFew ? 1 / terms.length : (weights.get(term) ?? 0));
  const covers = (each: number): boolean => isFew || (matches.get(each)?.coverage ?? 0) >= LEAST_SHARE;
  const covering = bestMatches(matches, 4 * READ.messages, covers);
  const [best] = entriesBySeq(
    store,
    covering.map((match) => match.seq),
  )
    .filter((entry) => entry.kind === "message" && entry.importance > 1 && isLater(entry))
    .filter((entry) => !isInFuture(entry.created_at) && mayQuote(entry))
    .slice(0, READ.messages)
    .flatMap((entry) =>
      passagesOf(entry.text.slice(0, READ.chars)).flatMap((passage, index) => {
        if (passage.form === "code" || passage.text === text || tellsNothing(passage)) return [];
        const undoes = UNDOES.test(passage.text);
        if (!undoes && !(isPerson(entry.speaker) && hasNewLiteral(passage.text, text))) return [];
        const share = termsIn(passage.text).reduce((sum, term) => sum + weightOf(term), 0);
        const points = POINTS_PER_SHARE * share + wordingPoints(passage) / 2;
        return share >= (undoes ? LEAST_SHARE : RESTATING_SHARE) ? [{ text: passage.text, entry, index, points }] : [];
      }),
    )
    .sort((a, b) => b.points - a.points || b.entry.created_at - a.entry.created_at);
  return best && { ...best, exchange: exchangeOf(store, best.entry) };
}

/** How the person's next message begins, if it turns down what an exchange came to. It need not name what that was. */
export function objectionTo(
  store: Store,
  { messages }: Exchange,
  mayQuote: (entry: Entry) => boolean,
): Weighed | undefined {
  const last = messages.at(-1);
  const entry = last && turnsAround(store, last, 1).after[0];
  if (!entry || !isPerson(entry.speaker) || !mayQuote(entry)) return undefined;
  if (!OBJECTS.test(entry.text.slice(0, OBJECTION_CHARS.read))) return undefined;
  const [opening] = passagesOf(entry.text.slice(0, OBJECTION_CHARS.quoted));
  return opening && { text: opening.text, entry, exchange: exchangeOf(store, entry), index: 0, points: 0 };
}
