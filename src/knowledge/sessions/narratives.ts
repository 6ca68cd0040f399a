// A model's account of a conversation: a diary entry beside the ledger.
import { derivedId } from "../../base/ids.ts";
import type { Store } from "../../store/db/store.ts";
import { type Entry, type EntryRow, fromRow } from "../../store/entries/entry.ts";
import { entriesBySeq } from "../../store/entries/lookup.ts";

export function narrativeId(conversation: string): string {
  return derivedId("narrative", conversation);
}

/** The conversation's narrative, whether or not it is active. */
export function narrativeOf(store: Store, conversation: string): Entry | undefined {
  const row = store.get<EntryRow>("SELECT * FROM entries WHERE id = ?", narrativeId(conversation));
  return row && fromRow(row);
}

/**
 * Adds the narratives of these messages' conversations. A narrative may repeat any message, so it is purged with it.
 */
export function withNarratives(store: Store, seqs: number[]): number[] {
  const sessions = new Set(
    entriesBySeq(store, seqs).flatMap(({ kind, session }) => (kind === "message" && session) || []),
  );
  return [...new Set([...seqs, ...[...sessions].flatMap((session) => narrativeOf(store, session)?.seq ?? [])])];
}
