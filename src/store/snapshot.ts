import { Database } from "bun:sqlite";
import { closeSync, fsyncSync, openSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import { scratchFolder } from "./scratch.ts";

/**
 * Copies a database as it stands at one moment, while others go on writing. The copy appears whole or not at all.
 * VACUUM cannot run inside a transaction, so it has a connection of its own, and the caller may hold off writers.
 */
export function snapshot(path: string, copy: string): void {
  using scratch = scratchFolder(dirname(copy));
  const partial = join(scratch.path, "copy");
  closeSync(openSync(partial, "w", 0o600));
  using reader = new Database(path, { readonly: true });
  reader.run("PRAGMA busy_timeout = 30000");
  reader.run("VACUUM INTO ?", [partial]);
  flush(partial);
  renameSync(partial, copy);
  flush(dirname(copy));
}

/** Waits until a file, or the names in a folder, are on disk. */
export function flush(path: string): void {
  const descriptor = openSync(path, "r");
  fsyncSync(descriptor);
  closeSync(descriptor);
}
