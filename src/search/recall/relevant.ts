import type { Settings } from "../../base/settings.ts";
import type { ModelCalls } from "../../models/embed/worker-calls.ts";
import type { Store } from "../../store/db/store.ts";
import { type Entry, groupOf } from "../../store/entries/entry.ts";
import { isForeign, isInFuture } from "../../store/entries/foreign.ts";
import type { Intent } from "../../store/indexes/intent.ts";
import { parseQuery } from "../../store/indexes/query.ts";
import { type Scope, shelvesIn } from "../../store/indexes/shelves.ts";
import { type Answer, quotedEntry } from "../rank/outcomes/answers.ts";
import { type Found, search } from "../rank/search.ts";
import { againstBar, type Explain } from "./explain.ts";
import { relevance, sharedTerms } from "./relevance.ts";

/** A decision and an answer that share this many terms, or half of the decision's, are on one subject. */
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
  explain?: Explain;
}

export interface Relevant {
  /** Notes and diary entries, best first. Messages are quoted from `found` by `pastAnswers`. */
  entries: Entry[];
  found: Found;
  /** A later decision on the subject of an answer. */
  decisionAfter(answer: Answer): Entry | undefined;
}

/** What is relevant to a text. Unlike a search, this often finds nothing. */
export async function findRelevant(
  store: Store,
  settings: Settings,
  { text, intent, scope, except, depth, threshold, worker, explain }: RelevanceRequest,
): Promise<Relevant> {
  const found = await search(store, settings, { query: text, scope, filter: { except }, limit: depth, worker });
  const shelves = Map.groupBy(shelvesIn(store, scope), ({ grouping }) => grouping);
  const entries = found.hits
    .filter(({ kind }) => kind !== "message")
    .filter((hit) => {
      const chance = relevance(hit, found, intent, shelves.get(groupOf(hit.kind)) ?? []);
      explain?.(hit.entry, againstBar("relevance", chance, threshold));
      return chance >= threshold;
    })
    .map(({ entry }) => entry);
  const decisions = found.hits.filter(({ kind }) => kind === "decision");
  const decisionAfter = (answer: Answer): Entry | undefined => {
    const said = quotedEntry(answer);
    return decisions.find(
      ({ entry: decision, foreign }) =>
        decision.updated_at > said.created_at &&
        !isInFuture(decision.updated_at) &&
        (!foreign || isForeign(store, said)) &&
        ((entries.includes(decision) && !answerDifferentParts(decision, said, intent)) ||
          haveSameSubject(decision, said)),
    )?.entry;
  };
  return { entries, found, decisionAfter };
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
