// On macOS, fsync leaves data in the drive's own cache, where a power cut loses it. Only F_FULLFSYNC empties that.
import { Database } from "bun:sqlite";
import { closeSync, fsyncSync, openSync, renameSync } from "node:fs";
import { dirname } from "node:path";

/** For every connection whose commits must outlast a power cut. It covers attached databases too. */
export const FLUSH_FULLY = "PRAGMA fullfsync = ON; PRAGMA checkpoint_fullfsync = ON";

/**
 * Renames a finished file from a scratch folder, so that after a power cut `path` is either as before or whole.
 * Bun's fsync is the plain one, so a commit to a throwaway database then has SQLite empty the drive's cache.
 */
export function putInPlace(draft: string, path: string): void {
  using throwaway = new Database(`${draft}.flush`);
  throwaway.run(`${FLUSH_FULLY}; PRAGMA synchronous = FULL; PRAGMA journal_mode = MEMORY`);
  fsync(draft);
  throwaway.run("PRAGMA user_version = 1");
  renameSync(draft, path);
  fsync(dirname(path));
  throwaway.run("PRAGMA user_version = 2");
}

function fsync(path: string): void {
  const descriptor = openSync(path, "r");
  fsyncSync(descriptor);
  closeSync(descriptor);
}
