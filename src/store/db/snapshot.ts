import { closeSync, openSync } from "node:fs";
import { dirname, join } from "node:path";
import { putInPlace } from "./flush.ts";
import { connectReadOnly } from "./read-only.ts";
import { scratchFolder } from "./scratch.ts";

/**
 * Copies a database as it stands at one moment, while others go on writing. The copy appears whole or not at all.
 * VACUUM cannot run inside a transaction, so it has a connection of its own, and the caller may hold off writers.
 */
export function snapshot(path: string, copy: string): void {
  using scratch = scratchFolder(dirname(copy));
  const partial = join(scratch.path, "copy");
  closeSync(openSync(partial, "w", 0o600));
  using reader = connectReadOnly(path);
  reader.run("PRAGMA busy_timeout = 30000");
  reader.run("VACUUM INTO ?", [partial]);
  putInPlace(partial, copy);
}
