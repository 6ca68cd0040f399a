// Removes forgotten or purged text from the copies that recording made: ledgers, the archive and cursors.

import type { Store } from "../../store/db/store.ts";
import type { Entry } from "../../store/entries/entry.ts";
import { dropArchive, dropArchived } from "./archive.ts";
import { familyOf } from "./conversations.ts";
import { pause } from "./exclusions.ts";
import { writeLedger } from "./ledger-entry.ts";
import { parseFacts, withoutFactsFrom } from "./ledger-facts.ts";
import { ledgerId } from "./ledgers.ts";
import { forgetMetrics } from "./metrics/upkeep.ts";

/** How much of an entry's start is searched for in archived rows of an unknown format. */
const RECOGNISABLE_CHARS = 60;

/** Removes the ledger facts that came from these entries, and returns the conversations whose ledgers changed. */
export function withdrawFromLedgers(store: Store, ids: string[]): string[] {
  const unwanted = new Set(ids);
  const conversations = store.column<string>("SELECT id FROM conversations WHERE ledger IS NOT NULL");
  return conversations.filter((id) => {
    const before = store.value<string>("SELECT ledger FROM conversations WHERE id = ?", id) ?? null;
    const after = JSON.stringify(withoutFactsFrom(parseFacts(before), unwanted));
    if (after === before) return false;
    store.run("UPDATE conversations SET ledger = ? WHERE id = ?", after, id);
    writeLedger(store, id);
    return true;
  });
}

/**
 * Removes the copies of purged entries. Call it in the purge's transaction, after the entries have their tombstones.
 */
export function purgeCopies(store: Store, entries: Entry[]): void {
  const ids = new Set(entries.map(({ id }) => id));
  for (const conversation of new Set(entries.flatMap(({ session }) => session ?? []))) {
    dropArchived(store, conversation, ({ owners }) => owners.some((owner) => ids.has(owner)));
    forgetCursor(store, conversation);
    if (ids.has(ledgerId(conversation))) store.run("UPDATE conversations SET ledger = NULL WHERE id = ?", conversation);
  }
  for (const conversation of withdrawFromLedgers(store, [...ids])) {
    // Pinning or archiving a ledger saves a revision, which may still hold the purged text.
    store.run("DELETE FROM revisions WHERE entry = (SELECT seq FROM entries WHERE id = ?)", ledgerId(conversation));
  }
  const unread = store.column<string>("SELECT conversation FROM transcripts WHERE unknown_path IS NOT NULL");
  const starts = unread.length > 0 ? entries.map(({ text }) => JSON.stringify(text.slice(0, RECOGNISABLE_CHARS))) : [];
  for (const conversation of unread) {
    dropArchived(store, conversation, ({ json }) => starts.some((start) => json.includes(start.slice(1, -1))));
  }
}

/** Keeps a conversation out from now on, whether hooks or a backfill bring it. The caller removes its entries. */
export function excludeConversation(store: Store, conversation: string): void {
  pause(store, { scope: "conversation", target: conversation }, 0);
  forgetMetrics(store, familyOf(store, conversation));
}

/** Deletes a conversation's archive, cursors, injections and row, as one step of purging the whole conversation. */
export function purgeTranscript(store: Store, conversation: string): void {
  dropArchive(store, conversation);
  forgetCursor(store, conversation);
  store.run("UPDATE transcripts SET unknown_path = NULL WHERE conversation = ?", conversation);
  store.run("DELETE FROM injections WHERE conversation = ?", conversation);
  store.run("DELETE FROM conversations WHERE id = ?", conversation);
}

/**
 * Clears the cursors, which may hold a pending call's text. Reading the file again from its start adds nothing twice.
 */
function forgetCursor(store: Store, conversation: string): void {
  store.run("UPDATE transcripts SET cursor = NULL WHERE conversation = ?", conversation);
}
