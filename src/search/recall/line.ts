import { shortId } from "../../base/ids.ts";
import { clip, oneLine } from "../../base/text.ts";
import { localDay } from "../../base/time.ts";
import { hasFailed, type Verdict } from "../../knowledge/claims/verdict.ts";
import type { Entry } from "../../store/entries/entry.ts";
import { isLearnt } from "../../store/entries/learnt.ts";
import { excerpt } from "../rank/excerpt.ts";
import { type Answer, answerText, SPEAKER_CHARS } from "../rank/outcomes/answers.ts";

/** A line keeps at least this much of the entry's text, even if its head is long. */
const LEAST_TEXT_CHARS = 12;
const LEAST_REASON_CHARS = 24;
const ANSWER_REASON_CHARS = 80;

/** How far an entry can be trusted: its verdict against the code, and whether another seems to replace it. */
export interface Trust extends Verdict {
  newer?: Entry;
}

/** `[id] kind (VERDICT: reason):`, with a date and speaker for what was said. It precedes the text, so no cut loses it. */
export function entryHead(entry: Entry, verdict: Trust | undefined, reasonChars = Infinity): string {
  const newer = verdict?.newer ? pointerTo(verdict.newer, entry) : "";
  return `[${shortId(entry.id)}] ${labelOf(entry)}${remarkOn(verdict, reasonChars)}${newer}:`;
}

/**
 * An entry in one line of at most `maxChars`, showing the part that has the most of `terms`.
 * The id and the verdict are never cut, so a limit of under 120 can be exceeded.
 */
export function entryLine(entry: Entry, verdict: Trust | undefined, maxChars: number, terms: string[] = []): string {
  const head = entryHead(entry, verdict, Math.max(Math.floor(maxChars / 4), LEAST_REASON_CHARS));
  return `${head} ${excerpt(entry.text, terms, Math.max(Math.floor(maxChars) - head.length - 1, LEAST_TEXT_CHARS))}`;
}

/** `[id] date (VERDICT: reason) user: … | assistant: …`. */
export function answerLine(answer: Answer, trust: Trust): string {
  const { id, created_at } = answer.entry;
  const remarks = remarkOn(trust, ANSWER_REASON_CHARS) + (trust.newer ? pointerTo(trust.newer, answer.entry) : "");
  return `[${shortId(id)}] ${localDay(created_at)}${remarks} ${answerText(answer)}`;
}

/** Points to the note that prevails. That is the newer, or the user's own if the newer is foreign. */
function pointerTo(prevailing: Entry, entry: Entry): string {
  const id = shortId(prevailing.id);
  return prevailing.updated_at >= entry.created_at ? ` (see newer ${id})` : ` (yields to ${id})`;
}

function labelOf(entry: Entry): string {
  const { kind, speaker, shared, created_at, updated_at } = entry;
  if (isLearnt(entry)) return `${localDay(updated_at)} learnt`;
  if (shared) return `shared ${kind}`;
  if (kind === "message") return `${localDay(created_at)} ${clip(oneLine(speaker ?? kind), SPEAKER_CHARS)}`;
  return kind === "diary" ? `${localDay(created_at)} diary` : kind;
}

function remarkOn(verdict: Verdict | undefined, reasonChars: number): string {
  if (verdict?.status === "fresh") return " (fresh)";
  if (!verdict || (verdict.status === "unchecked" && !verdict.reason)) return "";
  const status = hasFailed(verdict) ? verdict.status.toUpperCase() : verdict.status;
  return verdict.reason ? ` (${status}: ${clip(oneLine(verdict.reason), reasonChars)})` : ` (${status})`;
}
