import { UserError } from "../../../base/errors.ts";
import { isoTime } from "../../../base/time.ts";
import { addFact, factById } from "../../../knowledge/graph/facts.ts";
import type { Store } from "../../../store/db/store.ts";
import { editEntry } from "../../../store/entries/edit.ts";
import type { Entry } from "../../../store/entries/entry.ts";
import { entriesBySeq, entryBySeq } from "../../../store/entries/lookup.ts";
import { revisionsOf } from "../../../store/entries/revisions.ts";
import { deleteEntries } from "../../../store/entries/rows.ts";
import { IMPORT_ACTION } from "../import-record.ts";
import { type Changes, type ImportOrigin, noChanges } from "./journal.ts";
import { UNDO_ACTION } from "./store-entries.ts";
import { moveBack } from "./strays.ts";

export interface PastImport extends ImportOrigin {
  id: string;
  started_at: string;
  /** False if it was interrupted. */
  finished: boolean;
  entries: number;
  links: number;
  facts: number;
  revised: number;
  moved: number;
}

export interface Undone {
  removed: number;
  /** Entries that the import had revised or moved. */
  reverted: number;
  /** Entries that were edited, linked or cited since. */
  kept: number;
}

/** The imports that can be undone, newest first. */
export function pastImports(store: Store): PastImport[] {
  const total = (list: string): string => `total(json_array_length(changes, '$.${list}')) AS ${list}`;
  return store
    .all<Omit<PastImport, "started_at" | "finished"> & { started_at: number; finished: number }>(
      `SELECT id, source, path, started_at, finished, ${["entries", "links", "facts", "revised", "moved"].map(total).join(", ")}
       FROM imports JOIN import_batches ON import = seq GROUP BY seq ORDER BY seq DESC`,
    )
    .map((row) => ({ ...row, started_at: isoTime(row.started_at), finished: row.finished === 1 }));
}

/** Takes an id, the start of one, or `last`. */
export function requireImport(store: Store, given: string): PastImport {
  const [found, other] = pastImports(store).filter(({ id }, index) =>
    given === "last" ? index === 0 : id.startsWith(given),
  );
  if (found && !other) return found;
  const cause = found ? "starts the ids of several imports" : "names no import";
  throw new UserError(`${JSON.stringify(given)} ${cause}. See their ids with \`moorline import --history\`.`);
}

/**
 * Undoes an import, newest batch first and each in a transaction, so it can be stopped and rerun. Leaves no tombstones.
 */
export function undoImport(store: Store, id: string, onProgress: (undone: Undone) => void): Undone {
  const undone = { removed: 0, reverted: 0, kept: 0 };
  const ofImport = "import = (SELECT seq FROM imports WHERE id = ?)";
  for (const row of store.column<number>(
    `SELECT rowid FROM import_batches WHERE ${ofImport} ORDER BY rowid DESC`,
    id,
  )) {
    store.write(() => {
      const sql = "DELETE FROM import_batches WHERE rowid = ? RETURNING stored_at, changes";
      const [batch] = store.all<{ stored_at: number; changes: string }>(sql, row);
      if (batch) undoBatch(store, { ...noChanges(), ...JSON.parse(batch.changes) }, batch.stored_at, undone);
    });
    onProgress(undone);
  }
  store.write(() => store.run("DELETE FROM imports WHERE id = ?", id));
  return undone;
}

function undoBatch(store: Store, changes: Changes, storedAt: number, undone: Undone): void {
  for (const link of changes.links)
    store.run("DELETE FROM links WHERE source = ? AND target = ? AND type = ?", ...link);
  for (const fact of changes.ended.flatMap((id) => factById(store, id) ?? [])) {
    addFact(store, { ...fact, valid_to: null, updated_at: Math.max(Date.now(), fact.updated_at + 1) });
  }
  for (const id of changes.facts) {
    // Deleting a fact counts as a purge, which would keep it out of the next import.
    if (store.run("DELETE FROM facts WHERE id = ?", id).changes > 0)
      store.run("DELETE FROM tombstones WHERE id = ?", id);
  }
  const moved = new Set(changes.moved.map(([id]) => id));
  undone.reverted += moveBack(store, changes.moved);
  for (const [seq, number] of changes.revised) {
    const entry = entryBySeq(store, seq);
    if (!entry) continue;
    if (!revert(store, entry, number)) undone.kept++;
    else if (!moved.has(entry.id)) undone.reverted++;
  }
  const entries = entriesBySeq(store, changes.entries);
  const untouched = entries.filter((entry) => !isBuiltOn(store, entry, storedAt));
  deleteEntries(store, untouched);
  undone.removed += untouched.length;
  undone.kept += entries.length - untouched.length;
}

/** Reverts the import's edit of an entry, unless the entry has been edited again since. */
function revert(store: Store, entry: Entry, number: number): boolean {
  const [before, latest] = revisionsOf(store, entry).slice(-2);
  if (!before || latest?.number !== number) return false;
  editEntry(store, entry, { change: before.content, action: UNDO_ACTION, author: entry.author });
  return true;
}

/** True if the entry has been edited, linked or cited since the import. Deleting it would lose that work. */
function isBuiltOn(store: Store, { seq, id }: Entry, storedAt: number): boolean {
  const sql = `SELECT 1 FROM revisions WHERE entry = ?1 AND created_at >= ?2 AND action NOT IN (?4, ?5)
    UNION ALL SELECT 1 FROM links WHERE (source = ?1 OR target = ?1) AND NOT removed
    UNION ALL SELECT 1 FROM facts WHERE entry = ?1
    UNION ALL SELECT 1 FROM entries WHERE superseded_by = ?3 AND updated_at > ?2`;
  return store.value(sql, seq, storedAt, id, IMPORT_ACTION, UNDO_ACTION) !== undefined;
}
