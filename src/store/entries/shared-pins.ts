// A shared note's pin is private, so it is kept on the note's copies in the store and never in its file.
import type { Store } from "../db/store.ts";
import { type Entry, type EntryRow, fromRow } from "./entry.ts";
import { updateEntries } from "./rows.ts";

const COPIES = "entries INDEXED BY entries_shared WHERE project = ? AND shared = ?";

/** Sets the pin of every worktree's copy, and says whether any changed. */
export function pinCopies(store: Store, { project, shared }: Entry, pinned: boolean): boolean {
  return store.write(() => {
    const rows = store.all<EntryRow>(`SELECT * FROM ${COPIES} AND pinned != ?`, project, shared, pinned);
    const changes = rows.map(fromRow).map((before) => ({ before, after: { ...before, pinned } }));
    return updateEntries(store, changes).length > 0;
  });
}

export function hasPinnedCopy(store: Store, project: number, shared: string): boolean {
  return store.value(`SELECT 1 FROM ${COPIES} AND pinned`, project, shared) !== undefined;
}
