import { type EntryRow, fromRow } from "../memory/entry.ts";
import { deleteEntries, insertEntries, updateEntries } from "../memory/rows.ts";
import type { Priority } from "../store/jobs.ts";
import type { Store } from "../store/store.ts";
import { CLIENT_TITLES, conversationById } from "./conversations.ts";
import { ledgerLines, parseFacts } from "./ledger-facts.ts";
import { ledgerId } from "./ledgers.ts";

/** Brings a conversation's diary entry in line with its facts. Being derived, it is rewritten with no revision. */
export function writeLedger(store: Store, conversationId: string, priority?: Priority): void {
  const conversation = conversationById(store, conversationId);
  const id = ledgerId(conversationId);
  if (!conversation?.ledger || store.value("SELECT 1 FROM tombstones WHERE id = ?", id)) return;
  const { client, project, branch, first_at, last_at, ledger } = conversation;
  const lines = ledgerLines(parseFacts(ledger));
  const text = [`${CLIENT_TITLES[client]} conversation${branch ? ` on ${branch}` : ""}`, ...lines].join("\n");
  const row = store.get<EntryRow>("SELECT * FROM entries WHERE id = ?", id);
  const before = row && fromRow(row);
  const latest = { text, branch, updated_at: last_at || Date.now() };
  if (lines.length === 0) {
    deleteEntries(store, before ? [before] : []);
  } else if (!before) {
    const origin = { session: conversationId, author: client, created_at: first_at ?? undefined };
    insertEntries(store, [{ id, project, kind: "diary", ...origin, ...latest }], priority);
  } else if (before.text !== text) {
    updateEntries(store, [{ before, after: { ...before, ...latest } }]);
  }
}
