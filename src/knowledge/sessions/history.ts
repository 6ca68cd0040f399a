import type { Store } from "../../store/db/store.ts";
import { IS_LEARNT, RULE_SOURCE } from "../../store/entries/learnt.ts";
import type { ConversationRow } from "./conversations.ts";

/** What one hook injected. */
export interface Injected {
  at: number;
  event: string;
  /** The injected entries, each with the hash of its text at the time, if that was recorded. */
  given: { seq: number; hash: number | null }[];
}

/** The conversations of the projects in `?1`, except subagents and those of which nothing is stored. */
const LISTED = `conversations
  WHERE parent IS NULL AND (?1 IS NULL OR project IN (SELECT value FROM json_each(?1))) AND (
    EXISTS (SELECT 1 FROM entries WHERE session = conversations.id AND state = 'active' AND kind != 'preference')
    OR first_at IS NULL AND (is_open OR bytes > 0)
  )`;

/** The latest first. */
export function listConversations(
  store: Store,
  projects: number[] | undefined,
  limit: number,
  client?: string,
): ConversationRow[] {
  const sql = `SELECT * FROM ${LISTED} AND (?3 IS NULL OR client = ?3) ORDER BY max(last_at, seen_at) DESC LIMIT ?2`;
  return store.all(sql, projects ? JSON.stringify(projects) : null, limit, client ?? null);
}

/** The agents that those conversations were held with. */
export function listClients(store: Store, projects: number[] | undefined): string[] {
  return store.column(
    `SELECT DISTINCT client FROM ${LISTED} ORDER BY client`,
    projects ? JSON.stringify(projects) : null,
  );
}

/** The `seq` of each of a conversation's messages, in the order in which they were said. */
export function messagesOf(store: Store, conversation: string): number[] {
  const sql = "SELECT seq FROM entries WHERE session = ? AND kind = 'message' AND state = 'active' ORDER BY seq";
  return store.column(sql, conversation);
}

/** A rule that the user has made their own no longer belongs to the conversation that it was learnt from. */
export function entriesOfFamily(store: Store, family: string[]): number[] {
  const sql = `SELECT seq FROM entries WHERE session IN (SELECT value FROM json_each(?))
               AND (coalesce(source, '') NOT GLOB '${RULE_SOURCE}*' OR ${IS_LEARNT}) ORDER BY seq`;
  return store.column(sql, JSON.stringify(family));
}

export function injectionsInto(store: Store, conversation: string): Injected[] {
  const sql = "SELECT at, event, entry, hash FROM injections WHERE conversation = ? ORDER BY at, event, position";
  const rows = store.all<{ at: number; event: string; entry: number; hash: number | null }>(sql, conversation);
  const byHook = new Map<string, Injected>();
  for (const { at, event, entry, hash } of rows) {
    byHook.getOrInsert(`${at} ${event}`, { at, event, given: [] }).given.push({ seq: entry, hash });
  }
  return [...byHook.values()];
}

export function unreadableTranscripts(store: Store): string[] {
  return store.column("SELECT unknown_path FROM transcripts WHERE unknown_path IS NOT NULL");
}
