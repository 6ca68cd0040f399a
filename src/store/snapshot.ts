import { Database } from "bun:sqlite";
import { closeSync, fsyncSync, mkdirSync, openSync, renameSync, rmSync } from "node:fs";
import { dirname } from "node:path";

/**
 * Copies a database as it stands at one moment, while others go on writing. The copy appears whole or not at all.
 * VACUUM cannot run inside a transaction, so it has a connection of its own, and the caller may hold off writers.
 */
export function snapshot(path: string, copy: string): void {
  const partial = `${copy}.${process.pid}.partial`;
  mkdirSync(dirname(copy), { recursive: true, mode: 0o700 });
  try {
    closeSync(openSync(partial, "w", 0o600));
    using reader = new Database(path, { readonly: true });
    reader.run("PRAGMA busy_timeout = 30000");
    reader.run("VACUUM INTO ?", [partial]);
    const written = openSync(partial, "r");
    fsyncSync(written);
    closeSync(written);
    renameSync(partial, copy);
  } finally {
    rmSync(partial, { force: true });
  }
}
