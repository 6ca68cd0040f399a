// The store as files, for when SQLite cannot be trusted with it.
import { existsSync, linkSync, mkdirSync, readdirSync, renameSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { backupFolder } from "./migrate.ts";

/** The files that SQLite keeps beside a database. */
export function sideFiles(path: string): string[] {
  return ["-wal", "-shm", "-journal"].map((ending) => path + ending).filter(existsSync);
}

/** SQLite would take an empty file for a new store, and delete its log. But a new store has no backups. */
export function wasEmptied(path: string): boolean {
  if (statSync(path, { throwIfNoEntry: false })?.size !== 0) return false;
  return inBackups(dirname(path), /\.sqlite3$/).length > 0;
}

/** Keeps the store's files in a new folder among the backups, and gives that. The caller removes or replaces `path`. */
export function setAside(path: string, name: string): string {
  const folder = join(backupFolder(dirname(path)), name);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  linkSync(path, join(folder, basename(path)));
  for (const file of sideFiles(path)) renameSync(file, join(folder, basename(file)));
  return folder;
}

/** The folders that hold a store which was set aside. */
export function damagedStores(home: string): string[] {
  return inBackups(home, /^damaged-/);
}

function inBackups(home: string, pattern: RegExp): string[] {
  const folder = backupFolder(home);
  return (existsSync(folder) ? readdirSync(folder) : []).flatMap((name) =>
    pattern.test(name) ? join(folder, name) : [],
  );
}
