// Finds what the agent said about an error. It is read from the messages each time, so it goes when they do.

import { TELLS, tellingOf } from "../../../agents/transcripts/error-lines.ts";
import { FAILURE_SPEAKER, type Failure } from "../../../knowledge/sessions/failures/failure.ts";
import { placesOf, signatureOf, wordsOf } from "../../../knowledge/sessions/failures/signature.ts";
import type { Store } from "../../../store/db/store.ts";
import type { Entry } from "../../../store/entries/entry.ts";
import { STOP_WORDS } from "../../../store/indexes/stop-words.ts";
import { sentencesOf } from "../sentences.ts";
import { isParticular } from "./words.ts";

const MOST_MESSAGES = 60;
const MESSAGE_CHARS = 4000;
const MOST_SENTENCES = 4;
/** How soon a reply must follow the last that was done about a failure, to be about it. */
const REPLY_MS = 60_000;
/** A sentence's points: for opening the first reply, for coming before the pass, and for its words. */
const POINTS = { first: 2.25, meanwhile: 0.75, named: 0.75, diagnosis: 2.25, cause: 1.25, least: 3 };

const MARKUP = /\*\*|^(?:[-*]|\d+\.) /g;
const CODE_BLOCK = /```[\s\S]*?(?:```|$)/g;
const DIAGNOSIS =
  /\b(?:root cause|caused by|(?:issue|problem|reason|cause|fix|culprit|solution)(?: here)?(?: is| was|:)|found it|(?:found|see|fixed) the (?:bug|issue|problem)|turns out)/i;
/** Says that the next sentence gives the cause. */
const ANNOUNCEMENT = /^.{0,25}\b(?:found it|root cause|(?:found|see|fixed) the (?:bug|issue|problem))(?: now)?\W*$/i;
const CAUSE =
  /\b(?:because|cause[sd]?|due to|since|fixed|requires?|needs?|missing|(?:is|are|was|does|do|did|has|ca)(?:n't| not)|instead|outdated|stale|wrong|pre-?existing|unrelated|known|flaky|not related)\b/i;
/** The agent says only where it will look next. */
const LOOKING =
  /^(?:\w+\W+)?(?:let me|let's|i'll|i will)\b.*\b(?:check|look|see|read|find|investigate|verify|examine|search|understand|inspect|confirm|get|also run)\b/i;

export interface Remark {
  text: string;
  score: number;
  /** How many of the error's words it has. */
  named: number;
}

interface Reply {
  text: string;
  /** Nothing was said, and nothing else failed, between the error and this. */
  isFirst: boolean;
  /** It came while the error was being worked on. A later one has moved on, unless it names the error. */
  isMeanwhile: boolean;
}

type Said = Pick<Entry, "speaker" | "created_at" | "text">;

/** The sentences that bear on a failure, up to the end of the exchange in which it passed. */
export function remarksOn(store: Store, entry: Entry, { error, steps, end }: Failure): Remark[] {
  const endedAt = end ? entry.updated_at : entry.created_at;
  const replies: Reply[] = [];
  let isFirst = true;
  for (const { speaker, created_at, text } of messagesFrom(store, entry)) {
    if (speaker === "user" && created_at > endedAt) break;
    if (speaker === FAILURE_SPEAKER && created_at > entry.created_at && created_at >= endedAt) isFirst = false;
    if (speaker !== "assistant" && speaker !== "subagent") continue;
    // An agent that mended it without a word explains afterwards. One that only changed the command does not.
    const isLateReply = isFirst && created_at <= endedAt + REPLY_MS && (!end || steps.length > 0);
    const isMeanwhile = created_at <= endedAt || isLateReply;
    replies.push({ text, isFirst: isFirst && (end ? created_at <= endedAt : isLateReply), isMeanwhile });
    isFirst = false;
  }
  return remarksIn(replies, error);
}

/** The sentences that bear on an error which a message quotes, from there to the end of its exchange. */
export function remarksOnQuote(store: Store, entry: Entry, line: string): Remark[] {
  const messages = messagesFrom(store, entry);
  const next = messages.findIndex(({ speaker, created_at }) => speaker === "user" && created_at > entry.created_at);
  const replies = (next < 0 ? messages : messages.slice(0, next))
    .filter(({ speaker }) => speaker === "assistant")
    .map(({ text }, index) => ({ text, isFirst: false, isMeanwhile: entry.speaker === "user" || index < 2 }));
  return remarksIn(replies, [line]);
}

function remarksIn(replies: Reply[], error: string[]): Remark[] {
  const telling = error.filter((line) => tellingOf(line) >= TELLS.test);
  const message = telling.length > 0 ? telling : error;
  const subject = new Set(message.flatMap(signatureOf).filter(isTopic));
  const places = new Set(message.flatMap(placesOf).filter(isTopic));
  return replies.flatMap(({ text: reply, isFirst, isMeanwhile }) =>
    sentencesOf(reply.replace(CODE_BLOCK, ""), []).flatMap(({ text }, position, all) => {
      const words = new Set(wordsOf(text));
      if (words.size < 5 || /^[|#]/.test(text) || LOOKING.test(text) || ANNOUNCEMENT.test(text)) return [];
      const named = words.intersection(subject).size + Number(words.intersection(places).size >= 2);
      const nearness = isFirst && position < 3 ? POINTS.first : isMeanwhile ? POINTS.meanwhile : 0;
      const isDiagnosis = DIAGNOSIS.test(text) || ANNOUNCEMENT.test(all[position - 1]?.text ?? "");
      const marks = isMeanwhile && isDiagnosis ? POINTS.diagnosis : CAUSE.test(text) ? POINTS.cause : 0;
      const score = nearness + marks + POINTS.named * Math.min(named || Number(isFirst && text.includes("`")), 3);
      return score >= POINTS.least ? { text: text.replace(MARKUP, "").replace(/:$/, "."), score, named } : [];
    }),
  );
}

export function strengthOf(remarks: Remark[]): number {
  return Math.max(0, ...remarks.map(({ score }) => score));
}

/** The best remarks that fit, in their order. */
export function explanation(remarks: Remark[], maxChars: number): string {
  const kept = new Set<Remark>();
  let room = maxChars;
  for (const remark of remarks.toSorted((a, b) => b.score - a.score)) {
    if (kept.size === MOST_SENTENCES) break;
    if (remark.text.length > room || [...kept].some((other) => repeats(remark, other))) continue;
    kept.add(remark);
    room -= remark.text.length + 1;
  }
  return remarks.flatMap((remark) => (kept.has(remark) ? remark.text : [])).join(" ");
}

function repeats(remark: Remark, other: Remark): boolean {
  const words = new Set(wordsOf(remark.text).filter(isTopic));
  return words.intersection(new Set(wordsOf(other.text))).size >= 0.7 * words.size;
}

function isTopic(word: string): boolean {
  return word.length > 2 && isParticular(word) && !STOP_WORDS.has(word);
}

/** By time, since a failure that was found on reading a transcript again is stored after the messages that follow it. */
function messagesFrom(store: Store, { session, shelf, created_at }: Entry): Said[] {
  const sql = `SELECT speaker, created_at, substr(text, 1, ${MESSAGE_CHARS}) AS text FROM entries WHERE seq IN (
                 SELECT seq FROM entries INDEXED BY entries_by_session
                 WHERE session = ? AND shelf = ? AND kind = 'message' AND created_at >= ?
                 ORDER BY created_at, seq LIMIT ${MOST_MESSAGES}
               ) ORDER BY created_at, seq`;
  return store.all(sql, session, shelf, created_at);
}
