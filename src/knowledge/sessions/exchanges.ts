// An exchange is a request and all that followed until the next. It is not stored: the order of messages gives it.
import { RECORDED_AGENTS } from "../../agents/registry.ts";
import { PART_CHARS } from "../../base/parts.ts";
import type { Store } from "../../store/db/store.ts";
import { type Entry, type EntryRow, fromRow } from "../../store/entries/entry.ts";
import { FAILURE_SPEAKER } from "./failures/failure.ts";
import { TRACE_SPEAKER } from "./trace.ts";

const REPLYING = ["assistant", "agent", "subagent", "ai", "bot", "model", "chatgpt", ...RECORDED_AGENTS];
const NOT_PEOPLE = [...REPLYING, "plan", "reasoning", "system", "tool", TRACE_SPEAKER, FAILURE_SPEAKER];
/** An agent can work alone for thousands of messages, so no more than this many on each side are read. */
const REACH = 150;

/**
 * What a person says while the agent works, or in answer to it, belongs to the exchange that is under way, and so do
 * the later parts of a long request. A reply opens one if the row before it is gone, as that may have been its request.
 */
const OPENS = `CASE WHEN lower(coalesce(said.speaker, '')) IN (${NOT_PEOPLE.map((speaker) => `'${speaker}'`)})
  THEN NOT EXISTS (SELECT 1 FROM entries WHERE seq = said.seq - 1 AND (session IS NOT ?1 OR kind != 'message' OR shelf = ?2))
  ELSE NOT EXISTS (SELECT 1 FROM json_each(said.tags) WHERE value IN ('refusal', 'mid-turn', 'answer'))
   AND NOT EXISTS (SELECT 1 FROM entries WHERE seq = said.seq - 1 AND session = ?1 AND source = said.source
                   AND speaker = said.speaker AND created_at = said.created_at AND length(text) > ${PART_CHARS / 2}) END`;
const MESSAGES = `FROM entries INDEXED BY entries_by_session WHERE session = ?1 AND shelf = ?2 AND kind = 'message'`;

export interface Exchange {
  /** In the order in which they were said. */
  messages: Entry[];
  /** What opened it: a person's words, or a plan that they had approved. */
  request: Entry | undefined;
  /** The agent's last reply, which as a rule sums up. */
  closing: Entry | undefined;
}

export function isPerson(speaker: string | null): boolean {
  return !NOT_PEOPLE.includes(speaker?.toLowerCase() ?? "");
}

export function exchangeOf(store: Store, entry: Entry): Exchange {
  const messages = entry.kind === "message" && entry.session !== null ? messagesAround(store, entry) : [entry];
  const [first] = messages;
  return {
    messages,
    request: first?.kind === "message" && (isPerson(first.speaker) || first.speaker === "plan") ? first : undefined,
    closing: messages.findLast(({ speaker }) => REPLYING.includes(speaker?.toLowerCase() ?? "")),
  };
}

function messagesAround(store: Store, { session, shelf, seq }: Entry): Entry[] {
  const side = (comparison: string, order: string, opener: string): string =>
    `(SELECT ${opener} FROM (SELECT seq, speaker, tags, source, created_at ${MESSAGES} AND seq ${comparison} ?3 ORDER BY seq ${order} LIMIT ${REACH})
      AS said WHERE ${OPENS} LIMIT 1)`;
  const farthest = (comparison: string, order: string): string =>
    `(SELECT seq ${MESSAGES} AND seq ${comparison} ?3 ORDER BY seq ${order} LIMIT 1 OFFSET ${REACH})`;
  const sql = `SELECT * ${MESSAGES} AND seq BETWEEN coalesce(${side("<=", "DESC", "seq")}, ${farthest("<=", "DESC")}, 0)
               AND coalesce(${side(">", "ASC", "seq - 1")}, ${farthest(">", "ASC")}, ${Number.MAX_SAFE_INTEGER}) ORDER BY seq`;
  return store.all<EntryRow>(sql, session, shelf, seq).map(fromRow);
}
