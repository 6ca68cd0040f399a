import { UserError } from "../base/errors.ts";
import { clip } from "../base/text.ts";
import type { Store } from "../store/store.ts";
import { type Draft, type Entry, type EntryRow, embeddedText, fromRow, groupOf } from "./entry.ts";
import { hashOf } from "./rows.ts";

const MIN_PREFIX_CHARS = 4;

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
  const prefix = given
    .trim()
    .toLowerCase()
    .replace(/^\[|\]$/g, "");
  const quoted = JSON.stringify(clip(given, 64));
  if (prefix.length < MIN_PREFIX_CHARS) {
    throw new UserError(`${quoted} is too short for an id. Give at least ${MIN_PREFIX_CHARS} characters of it.`);
  }
  const [row, rival] = store.all<EntryRow>("SELECT * FROM entries WHERE id >= ?1 AND id < ?1 || '~' LIMIT 2", prefix);
  if (row && rival)
    throw new UserError(`${quoted} starts several ids, such as ${row.id} and ${rival.id}. Give more of it.`);
  if (row) return fromRow(row);
  const wasPurged = store.value("SELECT 1 FROM tombstones WHERE id >= ?1 AND id < ?1 || '~'", prefix);
  throw new UserError(
    wasPurged ? `The entry ${quoted} was purged.` : `No entry has the id ${quoted}. Find it with search.`,
  );
}

/** The private entries, in any state, that say the same thing in the same project and group. */
export function twinsOf(store: Store, draft: Draft): Entry[] {
  return store
    .all<EntryRow>(
      "SELECT * FROM entries INDEXED BY entries_by_hash WHERE hash = ? AND project = ? AND shared IS NULL",
      hashOf(draft),
      draft.project,
    )
    .map(fromRow)
    .filter((entry) => groupOf(entry.kind) === groupOf(draft.kind) && embeddedText(entry) === embeddedText(draft));
}

/** A key has several when two machines saved under it, or a repository has one too. Private ones come first, then later ones. */
export function entriesByKey(store: Store, project: number, key: string): Entry[] {
  const sql = `SELECT * FROM entries WHERE project = ? AND key = ? AND state = 'active'
               ORDER BY shared IS NOT NULL, updated_at DESC, id`;
  return store.all<EntryRow>(sql, project, key).map(fromRow);
}
