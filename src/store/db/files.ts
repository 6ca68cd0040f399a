// Handles the store's files without SQLite, for a store that is missing or damaged.
import { existsSync, linkSync, mkdirSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { UserError } from "../../base/errors.ts";
import { backupFolder } from "./migrate.ts";

/** The files that SQLite keeps beside a database. */
export function sideFiles(path: string): string[] {
  return ["-wal", "-shm", "-journal"].map((ending) => path + ending).filter(existsSync);
}

/**
 * Removes the log of a deleted store. A process that still has it open would otherwise share it with the next store.
 */
export function removeOrphanedLog(path: string): void {
  // Listed first, so that the files of a store which another process is just making are not among them.
  for (const file of sideFiles(path)) if (!existsSync(path)) rmSync(file, { force: true });
}

/**
 * True if the store is an empty file although it has backups. SQLite would take it for a new store and delete its log.
 */
export function wasEmptied(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.size === 0 && backupFiles(dirname(path)).length > 0;
}

/** True if the store is missing although it has backups. A new, empty one would hide that loss. */
export function wasDeleted(path: string): boolean {
  return !existsSync(path) && backupFiles(dirname(path)).length > 0;
}

export function deletedError(path: string): UserError {
  const home = dirname(path);
  return new UserError(
    `${path} is missing, but it has backups, so no empty store was made in its place. ` +
      `Run \`moorline backup restore ${basename(backupFiles(home)[0] ?? "")}\` to bring back the newest. ` +
      `To start afresh instead, move ${backupFolder(home)} somewhere else.`,
  );
}

/** The paths of the backups under the home, newest first. */
export function backupFiles(home: string): string[] {
  const modifiedAt = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return inBackups(home, /\.sqlite3$/).sort((a, b) => modifiedAt(b) - modifiedAt(a));
}

/** Preserves the store's files in a new backup folder, and gives its path. The caller removes or replaces `path`. */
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
