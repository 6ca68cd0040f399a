import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** A bare, shallow clone of the remote. It holds nothing that the store or the remote lacks. */
export function syncCache(home: string): string {
  return join(home, "sync.git");
}

/** Git cannot forget one file, so a purge drops the whole clone. The next sync fetches only the newest commit. */
export function dropSyncCache(home: string): void {
  rmSync(cleanExitMarker(home), { force: true });
  rmSync(syncCache(home), { recursive: true, force: true });
}

/**
 * Marks the clone as in use until disposed. One left in use is dropped, as a killed git leaves locks and partial files.
 */
export function useSyncCache(home: string): Disposable {
  if (existsSync(cleanExitMarker(home))) rmSync(cleanExitMarker(home));
  else dropSyncCache(home);
  return {
    [Symbol.dispose]() {
      if (existsSync(join(syncCache(home), "objects"))) writeFileSync(cleanExitMarker(home), "");
    },
  };
}

function cleanExitMarker(home: string): string {
  return join(syncCache(home), "at-rest");
}
