import { rmSync } from "node:fs";
import { join } from "node:path";

/** A bare, shallow clone of the remote. It holds nothing that the store or the remote lacks. */
export function syncCache(home: string): string {
  return join(home, "sync.git");
}

/** Git cannot forget one file, so a purge drops the whole clone. The next sync fetches only the newest commit. */
export function dropSyncCache(home: string): void {
  rmSync(syncCache(home), { recursive: true, force: true });
}
