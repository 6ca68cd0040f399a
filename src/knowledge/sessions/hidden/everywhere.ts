// A sweep removes hidden values from stored rows. This file extends it to the other copies of those rows: the backups,
// the keyword index and the write-ahead log.
import { Database } from "bun:sqlite";
import { statSync, utimesSync } from "node:fs";
import { dirname } from "node:path";
import { codeOf, UserError } from "../../../base/errors.ts";
import { emptyLog } from "../../../store/db/empty-log.ts";
import { backupFiles } from "../../../store/db/files.ts";
import { FLUSH_FULLY } from "../../../store/db/flush.ts";
import { Store } from "../../../store/db/store.ts";
import { compactKeywords } from "../../../store/indexes/keyword-index.ts";

/** Runs `sweep` on the store and, if that changed anything, on its backups. If it returns true, call `dropOldWords`. */
export function sweepEverywhere(store: Store, sweep: (store: Store) => void): boolean {
  const changesSoFar = (): unknown => store.value("SELECT total_changes()");
  const hasChanged = store.writeDerived(() => {
    const before = changesSoFar();
    sweep(store);
    return changesSoFar() !== before;
  });
  if (hasChanged) changeBackups(store, sweep);
  return hasChanged;
}

/** Clears swept text from the keyword index and the WAL. It rewrites the index, so call it once after many sweeps. */
export function dropOldWords(store: Store): void {
  store.writeDerived(() => compactKeywords(store));
  emptyLog(store);
  changeBackups(store, compactKeywords);
}

function changeBackups(store: Store, change: (copy: Store) => void): void {
  for (const path of backupFiles(dirname(store.path))) {
    try {
      changeBackup(path, store.knownSchema, change);
    } catch (error) {
      // A backup that is damaged, or was just rotated away, must not stop the recording.
      if (!(error instanceof UserError) && !codeOf(error)) throw error;
    }
  }
}

/** A backup keeps its schema, so that an older version can still restore it, and its date, by which it is rotated. */
function changeBackup(path: string, schema: number, change: (copy: Store) => void): void {
  const { atime, mtime } = statSync(path);
  using copy = new Store(new Database(path, { strict: true, readwrite: true }), path, true, schema);
  copy.db.run(`${FLUSH_FULLY}; PRAGMA secure_delete = ON`);
  copy.write(() => change(copy));
  utimesSync(path, atime, mtime);
}
