// A rule that is never stated, and shows only in how a chore is asked for time after time.
import type { Store } from "../../store/db/store.ts";
import type { Entry } from "../../store/entries/entry.ts";
import { intentOf } from "../../store/indexes/intent.ts";
import { parseQuery } from "../../store/indexes/query.ts";
import { termsOf } from "../../store/indexes/terms.ts";
import { type Chore, choresAskedBy } from "./chores.ts";
import { ownSentences } from "./own-words.ts";

const CONVERSATIONS_READ = 200;
const MAX_REQUEST_CHARS = 300;
const MAX_SENTENCE_CHARS = 140;
const HABIT_CONVERSATIONS = 3;
/** A name, such as that of a label, must go with the chore in this share of the conversations that ask for it. */
const SHARE_FOR_NAMES = 0.25;
/** Everyday words that say how a chore is to be done. */
const MANNERS: Partial<Record<Chore, string[]>> = {
  commit: termsOf("changelog changeset sign separate individual atomic conventional lint format"),
  "pull request": termsOf("changelog changeset draft separate label assign"),
  merge: termsOf("squash"),
  review: termsOf("directly inline sha"),
  "writing tests": termsOf("first table"),
};
/** Words of the chores themselves. */
const PLAIN = termsOf("respond reply feedback parent upstream deploy publish migrate ticket ship fmt mise");

export type Said = Pick<Entry, "id" | "project" | "text" | "created_at"> & { session: string };

/** One sentence that asks for a chore. */
export interface Request {
  message: Said;
  sentence: string;
  chore: Chore;
  /** The terms that it has beyond the chore itself. */
  manner: string[];
}

export function requestsIn(message: Said): Request[] {
  if (message.text.length > MAX_REQUEST_CHARS) return [];
  const sentences = ownSentences(message.text).flat();
  return sentences
    .filter(({ length }) => length <= MAX_SENTENCE_CHARS)
    .flatMap((sentence) =>
      choresAskedBy(sentence).map((chore) => ({ message, sentence, chore, manner: mannerOf(sentence, chore) })),
    );
}

function mannerOf(sentence: string, chore: Chore): string[] {
  // Paths, branches and numbers belong to one task.
  const query = parseQuery(sentence.replace(/\S*[/\d]\S*/g, ""));
  const { isRoutineTask, subject } = intentOf(query);
  const isName = (term: string): boolean => !isRoutineTask && subject.includes(term) && !PLAIN.includes(term);
  return query.terms.filter((term) => MANNERS[chore]?.includes(term) || isName(term));
}

/** The requests in each message that was read, by its id. Every step of a backlog looks at the same recent ones. */
export type ReadRequests = Map<string, { message: Said; requests: Request[] }>;

/** What was asked for in a project's latest conversations. */
export function recentRequests(store: Store, project: number, read: ReadRequests): Request[] {
  const sql = `SELECT entries.id, entries.project, session, text, created_at FROM (
                 SELECT id FROM conversations WHERE project = ? AND parent IS NULL AND NOT is_scripted
                 ORDER BY last_at DESC LIMIT ${CONVERSATIONS_READ}
               ) AS recent CROSS JOIN entries ON session = recent.id
               WHERE kind = 'message' AND speaker = 'user' AND state = 'active' AND length(text) <= ${MAX_REQUEST_CHARS}`;
  return store.all<Said>(sql, project).flatMap((message) => {
    const known = read.get(message.id);
    // A message may have been redacted or moved since.
    if (known && Bun.deepEquals(known.message, message)) return known.requests;
    const requests = requestsIn(message);
    read.set(message.id, { message, requests });
    return requests;
  });
}

/** The requests that share a habit with this one, the most typical first, or none if it shows no habit. */
export function habitOf({ chore, manner }: Request, recent: Request[]): Request[] {
  const conversations = (requests: Request[]): number => new Set(requests.map(({ message }) => message.session)).size;
  const ofChore = recent.filter((other) => other.chore === chore);
  const leastForName = Math.max(HABIT_CONVERSATIONS, SHARE_FOR_NAMES * conversations(ofChore));
  const alike = manner.flatMap((term) => {
    const requests = ofChore.filter((other) => other.manner.includes(term));
    return conversations(requests) >= (MANNERS[chore]?.includes(term) ? HABIT_CONVERSATIONS : leastForName)
      ? [requests]
      : [];
  });
  return [...new Set(alike.flat())].sort(
    (a, b) => countIn(alike, b) - countIn(alike, a) || a.sentence.length - b.sentence.length,
  );
}

function countIn(groups: Request[][], request: Request): number {
  return groups.filter((group) => group.includes(request)).length;
}
