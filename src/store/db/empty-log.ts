import type { Store } from "./store.ts";

const WAIT_MS = 30_000;

/**
 * Empties the write-ahead log, which still has the earlier images of pages that `secure_delete` has zeroed. False if a
 * long reader keeps them there.
 */
export function emptyLog(store: Store): boolean {
  const deadline = performance.now() + WAIT_MS;
  // SQLite waits for readers and writers, but gives up at once while another connection runs a checkpoint.
  while (store.get<{ busy: number }>("PRAGMA wal_checkpoint(TRUNCATE)")?.busy) {
    if (performance.now() > deadline) return false;
    Bun.sleepSync(5);
  }
  return true;
}
