import type { Priority } from "../../store/db/jobs.ts";
import type { Store } from "../../store/db/store.ts";
import { DEFAULT_IMPORTANCE, type EntryRow, fromRow } from "../../store/entries/entry.ts";
import { deleteEntries, insertEntries, updateEntries } from "../../store/entries/rows.ts";
import { conversationById, SCRIPTED_IMPORTANCE } from "./conversations.ts";
import { hasFacts, ledgerText, parseFacts } from "./ledger-facts.ts";
import { ledgerId } from "./ledgers.ts";

/** Regenerates a conversation's ledger entry from its facts. The entry is derived, so no revision is kept. */
export function writeLedger(store: Store, conversationId: string, priority?: Priority): void {
  const conversation = conversationById(store, conversationId);
  const id = ledgerId(conversationId);
  if (!conversation?.ledger || store.value("SELECT 1 FROM tombstones WHERE id = ?", id)) return;
  const { client, project, branch, first_at, last_at, ledger } = conversation;
  const facts = parseFacts(ledger);
  const text = ledgerText(conversation, facts);
  const row = store.get<EntryRow>("SELECT * FROM entries WHERE id = ?", id);
  const before = row && fromRow(row);
  const importance = conversation.is_scripted ? SCRIPTED_IMPORTANCE : DEFAULT_IMPORTANCE;
  const latest = { text, branch, updated_at: last_at || Date.now() };
  if (!hasFacts(facts)) {
    deleteEntries(store, before ? [before] : []);
  } else if (!before) {
    const origin = { session: conversationId, author: client, created_at: first_at ?? undefined };
    insertEntries(store, [{ id, project, kind: "diary", importance, ...origin, ...latest }], priority);
  } else if (before.text !== text) {
    updateEntries(store, [{ before, after: { ...before, ...latest } }]);
  }
}
