import { existsSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { UserError } from "../../../base/errors.ts";
import { isoTime } from "../../../base/time.ts";
import { backupFiles } from "../../../store/db/files.ts";
import { backupFolder } from "../../../store/db/migrate.ts";
import { snapshot } from "../../../store/db/snapshot.ts";
import type { Store } from "../../../store/db/store.ts";

export interface Backup {
  path: string;
  bytes: number;
  created_at: string;
}

/** A name that sorts by time. */
export function datedName(label: string): string {
  return `${label}-${isoTime(Date.now()).replace(/[:.]/g, "-")}`;
}

/** `destination` is a new file, or a folder to put one in. */
export function backUp(store: Store, destination?: string, label = "backup"): Backup {
  if (!existsSync(store.path)) throw new UserError(`There is no store at ${store.path} yet, so nothing to back up.`);
  const isFile =
    destination && !destination.endsWith("/") && !statSync(destination, { throwIfNoEntry: false })?.isDirectory();
  const folder = destination ?? backupFolder(dirname(store.path));
  const path = isFile ? destination : join(folder, `${datedName(label)}.sqlite3`);
  if (existsSync(path)) throw new UserError(`${path} exists already, and is left as it is. Name a new file.`);
  snapshot(store.path, path);
  return backupAt(path);
}

/** The backups in the home, newest first. */
export function listBackups(home: string): Backup[] {
  return backupFiles(home).map(backupAt);
}

function backupAt(path: string): Backup {
  const { size, mtimeMs } = statSync(path);
  return { path, bytes: size, created_at: isoTime(mtimeMs) };
}
