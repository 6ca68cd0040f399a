import type { Settings } from "../../base/settings.ts";
import type { ModelCalls } from "../../models/embed/worker-calls.ts";
import type { Store } from "../../store/db/store.ts";
import { turnsAround } from "../../store/entries/browse.ts";
import { type Entry, groupOf } from "../../store/entries/entry.ts";
import { isInFuture } from "../../store/entries/foreign.ts";
import { type Intent, isPleasantry } from "../../store/indexes/intent.ts";
import { parseQuery } from "../../store/indexes/query.ts";
import { type Scope, shelvesIn } from "../../store/indexes/shelves.ts";
import { search } from "../rank/search.ts";
import { relevance, sharedTerms } from "./relevance.ts";

/** A short message is an echo if this share of its terms are the prompt's own. */
const ECHO = { share: 0.8, chars: 400 };
/** A decision and a message that share this many terms, or half of the decision's, are on one subject. */
const SAME_SUBJECT_TERMS = 3;

export interface RelevanceRequest {
  text: string;
  intent: Intent;
  scope: Scope;
  /** What must not be found, by `seq`. */
  except: number[];
  /** How many of the search's hits to consider. */
  depth: number;
  /** The least `relevance`. */
  threshold: number;
  worker: ModelCalls | undefined;
}

export interface Relevant {
  entry: Entry;
  /** For a message, a later decision on the same subject. */
  laterDecision?: Entry;
}

/** The entries that are relevant to a text, best first. Unlike a search, this often finds nothing. */
export async function findRelevant(
  store: Store,
  settings: Settings,
  { text, intent, scope, except, depth, threshold, worker }: RelevanceRequest,
): Promise<{ relevant: Relevant[]; keywordsOnly?: string }> {
  const found = await search(store, settings, { query: text, scope, filter: { except }, limit: depth, worker });
  const shelves = Map.groupBy(shelvesIn(store, scope), ({ grouping }) => grouping);
  const passed = found.hits
    .filter(({ entry }) => entry.kind !== "message" || !isPleasantry(entry.text))
    .filter((hit) => relevance(hit, found, intent, shelves.get(groupOf(hit.kind)) ?? []) >= threshold)
    .map(({ entry }) => entry);
  const decisions = found.hits.map(({ entry }) => entry).filter(({ kind }) => kind === "decision");
  const foreign = new Set(found.hits.filter((hit) => hit.foreign).map(({ seq }) => seq));
  const replaces = (decision: Entry, message: Entry): boolean =>
    decision.updated_at > message.created_at &&
    !isInFuture(decision.updated_at) &&
    (!foreign.has(decision.seq) || foreign.has(message.seq)) &&
    ((passed.includes(decision) && !answerDifferentParts(decision, message, intent)) ||
      haveSameSubject(decision, message));

  const relevant = passed
    .flatMap((entry) => (isEcho(entry, found.query.terms) ? replyTo(store, entry) : [entry]))
    .filter(({ seq }) => !except.includes(seq))
    .map((entry) => ({
      entry,
      laterDecision: entry.kind === "message" ? decisions.find((decision) => replaces(decision, entry)) : undefined,
    }));
  return { relevant, keywordsOnly: found.keywordsOnly };
}

/** True if the message only repeats the prompt. Such a message ranks first but holds no answer. */
function isEcho({ kind, text }: Entry, terms: string[]): boolean {
  if (kind !== "message" || text.length > ECHO.chars) return false;
  const own = parseQuery(text).terms;
  const repeated = own.filter((term) => terms.includes(term)).length;
  return repeated >= ECHO.share * own.length && (text.includes("?") || repeated === terms.length);
}

function replyTo(store: Store, message: Entry): Entry[] {
  return turnsAround(store, message, 1).after.filter(({ speaker }) => speaker !== message.speaker);
}

/** True if each entry has some of the prompt's subject words, but they have none in common. */
function answerDifferentParts(one: Entry, other: Entry, { subject }: Intent): boolean {
  const ours = sharedTerms(one, subject);
  const theirs = sharedTerms(other, subject);
  return ours.length > 0 && theirs.length > 0 && !ours.some((term) => theirs.includes(term));
}

function haveSameSubject(decision: Entry, message: Entry): boolean {
  const { terms } = parseQuery(decision.text);
  return sharedTerms(message, terms).length >= Math.min(SAME_SUBJECT_TERMS, Math.max(terms.length / 2, 1));
}
