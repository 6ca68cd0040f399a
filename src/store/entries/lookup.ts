import { UserError } from "../../base/errors.ts";
import { quoted } from "../../base/text.ts";
import { rowByPrefix } from "../db/prefix.ts";
import type { Store } from "../db/store.ts";
import { type Draft, type Entry, type EntryRow, embeddedText, fromRow, groupOf } from "./entry.ts";
import { versionOfShared } from "./revisions.ts";
import { hashOf } from "./rows.ts";

export function entryBySeq(store: Store, seq: number): Entry | undefined {
  const row = store.get<EntryRow>("SELECT * FROM entries WHERE seq = ?", seq);
  return row && fromRow(row);
}

/** In the order given. Entries that have gone meanwhile are left out. */
export function entriesBySeq(store: Store, seqs: number[]): Entry[] {
  return seqs.flatMap((seq) => entryBySeq(store, seq) ?? []);
}

export function hasEntry(store: Store, id: string): boolean {
  return store.value("SELECT 1 FROM entries WHERE id = ?", id) !== undefined;
}

/** The entry with this id or unambiguous prefix, in any project. */
export function requireEntry(store: Store, given: string): Entry {
  const row = rowByPrefix<EntryRow>(store, "SELECT * FROM entries", given);
  if (row) return fromRow(row);
  if (rowByPrefix(store, "SELECT DISTINCT id FROM tombstones", given))
    throw new UserError(`The entry ${quoted(given)} was purged.`);
  throw new UserError(`No entry has the id ${quoted(given)}. Find it with search.`);
}

/** Reads an entry and its revision's number in one statement, so that no edit can come between the two. */
export function withRevision(store: Store, entry: Entry): Entry & { revision: number } {
  const sql = "SELECT *, (SELECT max(number) FROM revisions WHERE entry = seq) AS revision FROM entries WHERE seq = ?";
  const row = store.get<EntryRow & { revision: number | null }>(sql, entry.seq);
  const present = row ? fromRow(row) : entry;
  return { ...present, revision: present.shared ? versionOfShared(present) : (row?.revision ?? 1) };
}

/** The private entries, in any state, that say the same thing in the same project and group. */
export function duplicatesOf(store: Store, draft: Draft): Entry[] {
  return store
    .all<EntryRow>(
      "SELECT * FROM entries INDEXED BY entries_by_hash WHERE hash = ? AND project = ? AND shared IS NULL",
      hashOf(draft),
      draft.project,
    )
    .map(fromRow)
    .filter((entry) => groupOf(entry.kind) === groupOf(draft.kind) && embeddedText(entry) === embeddedText(draft));
}

/**
 * The active entries with this key, private first, then newest. There are several if two machines saved under it, or if
 * a shared note has it too.
 */
export function entriesByKey(store: Store, project: number, key: string): Entry[] {
  const sql = `SELECT * FROM entries WHERE project = ? AND key = ? AND state = 'active'
               ORDER BY shared IS NOT NULL, updated_at DESC, id`;
  return store.all<EntryRow>(sql, project, key).map(fromRow);
}
