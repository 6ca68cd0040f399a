// Hooks import this file, so it stays light.
import type { Store } from "../../store/db/store.ts";

/** The entries in a conversation's context that are stored under another: subagents' reports, and what forks share. */
export function inheritedEntries(store: Store, conversation: string, since: number): number[] {
  const sql = `SELECT seq FROM conversations CROSS JOIN entries ON session = conversations.id
               WHERE parent = ?1 AND created_at >= ?2
               UNION ALL
               SELECT seq FROM conversations CROSS JOIN entries ON session = origin
               WHERE conversations.id = ?1 AND created_at BETWEEN ?2 AND last_at
               UNION ALL
               SELECT seq FROM conversations CROSS JOIN entries ON session = conversations.id
               WHERE origin = ?1 AND kind = 'diary' AND created_at >= ?2`;
  return store.column(sql, conversation, since);
}
