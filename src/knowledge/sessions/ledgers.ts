// Reading ledgers. Hooks import this file, so it stays light.

import { AGENTS } from "../../agents/registry.ts";
import { derivedId } from "../../base/ids.ts";
import { oneLine } from "../../base/text.ts";
import type { Store } from "../../store/db/store.ts";
import { type Entry, type EntryRow, fromRow } from "../../store/entries/entry.ts";
import { IN_FUTURE, IS_FOREIGN, OWN_FIRST } from "../../store/entries/foreign.ts";
import type { Project } from "../../store/projects/projects.ts";
import type { ConversationRow } from "./conversations.ts";

export function ledgerId(conversation: string): string {
  return derivedId("ledger", conversation);
}

export function ledgerOf(store: Store, conversation: string): Entry | undefined {
  const row = store.get<EntryRow>("SELECT * FROM entries WHERE id = ? AND state = 'active'", ledgerId(conversation));
  return row && fromRow(row);
}

/**
 * The project's conversations that have a ledger, other than `except`: this worktree and branch first, then the latest.
 * Scripted runs come last. Those from files in the project are left out, as whoever wrote the files chose their words.
 */
export function conversationsWithLedgers(
  store: Store,
  { project, root, branch }: Pick<ConversationRow, "project" | "root" | "branch">,
  except: string,
  limit: number,
): ConversationRow[] {
  const sql = `SELECT * FROM conversations WHERE project = ? AND id != ? AND ledger IS NOT NULL
               AND client NOT IN (SELECT value FROM json_each(?))
               ORDER BY is_scripted, (root = ?) + (branch IS ?) DESC, last_at DESC LIMIT ?`;
  const untrusted = AGENTS.flatMap(({ name, history }) => (history?.liesInProject ? name : []));
  return store.all(sql, project, except, JSON.stringify(untrusted), root, branch, limit);
}

/** The project's diary entries, the user's own and the latest first: conversations' ledgers, and what agents wrote themselves. */
export function recentLedgers(store: Store, project: Project, limit: number): Entry[] {
  const sql = `SELECT * FROM entries INDEXED BY entries_in_diary
               WHERE project = ?1 AND kind = 'diary' AND state = 'active'
               ORDER BY ${OWN_FIRST}, session IS NOT NULL AND session IN (SELECT id FROM conversations WHERE project = ?1 AND is_scripted),
                 updated_at DESC LIMIT ?`;
  return store.all<EntryRow>(sql, project.seq, limit).map(fromRow);
}

/** The latest diary entry since that time which belongs to no conversation. The user's own go before imported ones. */
export function latestHandOff(store: Store, project: Project, since: number): Entry | undefined {
  const sql = `SELECT * FROM entries INDEXED BY entries_in_diary
               WHERE project = ? AND kind = 'diary' AND state = 'active' AND session IS NULL AND updated_at >= ?
                 AND NOT ${IN_FUTURE}
               ORDER BY ${IS_FOREIGN}, updated_at DESC LIMIT 1`;
  const row = store.get<EntryRow>(sql, project.seq, since);
  return row && fromRow(row);
}

/** Whether `ledger` quotes `message`, from the same conversation, word for word. */
export function quotes(ledger: Entry, message: Entry): boolean {
  const arePaired = ledger.kind === "diary" && message.kind === "message" && ledger.session === message.session;
  return arePaired && ledger.text.includes(oneLine(message.text));
}
