// What a purge does inside one database, be that the store or a backup of it.

import { conversationById, familyOf } from "../../knowledge/sessions/conversations.ts";
import { excludeConversation } from "../../knowledge/sessions/scrub.ts";
import type { Store } from "../../store/db/store.ts";
import { refuseChunk } from "../../store/entries/edit.ts";
import type { Entry } from "../../store/entries/entry.ts";
import { entriesBySeq } from "../../store/entries/lookup.ts";
import { deleteEntries } from "../../store/entries/rows.ts";
import { wordingsOf } from "../../store/entries/wordings.ts";
import { compactKeywords } from "../../store/indexes/keyword-index.ts";
import { HOLDINGS } from "../holdings/all.ts";

/** The given entries, and every entry that repeats their text, directly or through another. */
export function withRepeats(store: Store, seqs: number[]): Entry[] {
  const all = new Set(seqs);
  for (let added = seqs; added.length > 0; ) {
    const repeats = Object.values(HOLDINGS).flatMap((holdings) => holdings.repeats?.(store, added) ?? []);
    added = [...new Set(repeats).difference(all)];
    for (const seq of added) all.add(seq);
  }
  return entriesBySeq(store, [...all]);
}

export function destroyEntries(store: Store, seqs: number[]): void {
  store.write(() => {
    const entries = withRepeats(store, seqs).map(refuseChunk);
    for (const entry of entries) {
      for (const { hash } of wordingsOf(store, entry)) {
        store.run("INSERT OR IGNORE INTO tombstones VALUES (?, ?, ?)", entry.id, hash, Date.now());
      }
    }
    deleteEntries(store, entries);
    for (const holdings of Object.values(HOLDINGS)) holdings.purge?.(store, entries);
    compactKeywords(store);
  });
}

/** Removes all but the entries of a conversation and its subagents, and stops them from being recorded again. */
export function destroyConversation(store: Store, id: string): void {
  store.write(() => {
    const family = familyOf(store, id);
    excludeConversation(store, id);
    for (const holdings of Object.values(HOLDINGS)) holdings.purgeConversations?.(store, family);
  });
}

/** Destroys in a copy of the store all that was purged from the store itself. */
export function repeatPurges(store: Store, copy: Store): void {
  copy.write(() => {
    for (const tombstone of store.rows<[string, number, number]>("SELECT id, hash, purged_at FROM tombstones")) {
      copy.run("INSERT OR IGNORE INTO tombstones VALUES (?, ?, ?)", ...tombstone);
    }
    copy.run("DELETE FROM facts WHERE id IN (SELECT id FROM tombstones)");
    const purged = "FROM entries WHERE id IN (SELECT id FROM tombstones) AND shared IS NULL";
    const sessions = copy.column<string>(`SELECT DISTINCT session ${purged} AND session IS NOT NULL`);
    const seqs = copy.column<number>(`SELECT seq ${purged}`);
    // Copies of shared notes get no tombstone, so that a file with new text under the same id is still read.
    const copies = copy.column<number>(
      `SELECT seq FROM entries INDEXED BY entries_shared WHERE shared IS NOT NULL
       AND (shared IN (SELECT id FROM tombstones) OR hash IN (SELECT hash FROM tombstones))`,
    );
    deleteEntries(copy, entriesBySeq(copy, copies));
    if (seqs.length + copies.length > 0) destroyEntries(copy, seqs);
    // A conversation that was purged whole takes its transcript's copy with it.
    for (const id of sessions) {
      if (conversationById(copy, id) && !conversationById(store, id)) destroyConversation(copy, id);
    }
  });
}
