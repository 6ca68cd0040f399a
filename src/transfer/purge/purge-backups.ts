import { Database } from "bun:sqlite";
import { rmSync, statSync, utimesSync } from "node:fs";
import { basename, dirname } from "node:path";
import { codeOf, UserError } from "../../base/errors.ts";
import { backupFiles, damagedStores } from "../../store/db/files.ts";
import { FLUSH_FULLY } from "../../store/db/flush.ts";
import { backupFolder } from "../../store/db/migrate.ts";
import { MIGRATIONS } from "../../store/db/migrations.ts";
import { rowByPrefix } from "../../store/db/prefix.ts";
import { removeScratch } from "../../store/db/scratch.ts";
import { Store } from "../../store/db/store.ts";
import type { Entry } from "../../store/entries/entry.ts";
import { repeatPurges } from "./destroy.ts";

export type BackedUp = Pick<Entry, "id" | "hash" | "shared">;

/** Repeats the store's purges in every backup. Returns the backups and damaged stores that could not be purged. */
export function purgeBackups(store: Store): string[] {
  const home = dirname(store.path);
  // Unfinished backups are removed first, or one could be completed after the listing and keep the purged text.
  removeScratch(backupFolder(home));
  const unreadable = backupFiles(home).filter((path) => !whileReadable(() => purgeBackup(store, path)));
  return [...unreadable, ...damagedStores(home)];
}

/** Finds an entry in the backups. It may have left the store with no purge, as an expired message does. */
export function findInBackups(store: Store, prefix: string): BackedUp | undefined {
  let found: BackedUp | undefined;
  for (const path of backupFiles(dirname(store.path))) {
    whileReadable(() => {
      using copy = openBackup(store, path);
      found ??= rowByPrefix<BackedUp>(copy, "SELECT id, hash, shared FROM entries WHERE kind != 'chunk'", prefix);
    });
  }
  return found;
}

/** Removes purged records from one backup, and keeps the rest and the file's date. */
function purgeBackup(store: Store, path: string): void {
  const { atime, mtime } = statSync(path);
  using copy = openBackup(store, path);
  const sql = `SELECT 1 FROM json_each(?) WHERE value ->> 0 IN (SELECT id FROM entries)
               OR value ->> 0 IN (SELECT id FROM facts) OR value ->> 0 IN (SELECT shared FROM entries WHERE shared NOT NULL)
               OR value ->> 1 IN (SELECT hash FROM entries WHERE shared NOT NULL) LIMIT 1`;
  if (!copy.value(sql, store.value<string>("SELECT json_group_array(json_array(id, hash)) FROM tombstones") ?? "[]"))
    return;
  const version = copy.schemaVersion();
  // A backup from before a migration is useful only at its old schema, where it cannot be purged, so it is deleted.
  if (version > MIGRATIONS.length || (version !== store.knownSchema && basename(path).startsWith("schema-"))) {
    rmSync(path);
    return;
  }
  copy.db.run(`${FLUSH_FULLY}; PRAGMA secure_delete = ON`);
  copy.write(() => {
    for (const migration of MIGRATIONS.slice(version)) copy.db.run(migration);
    copy.db.run(`PRAGMA user_version = ${MIGRATIONS.length}`);
    repeatPurges(store, copy);
  });
  utimesSync(path, atime, mtime);
}

function openBackup({ knownSchema }: Store, path: string): Store {
  return new Store(new Database(path, { strict: true }), path, true, knownSchema);
}

/** Runs `use` on a backup, and returns false if the file is damaged or is no store. */
function whileReadable(use: () => void): boolean {
  try {
    use();
    return true;
  } catch (error) {
    if (error instanceof UserError || codeOf(error).startsWith("SQLITE")) return false;
    throw error;
  }
}
