// Every command imports this file, so it stays light.
import { statSync } from "node:fs";
import type { Settings } from "../../base/settings.ts";
import type { Store } from "../../store/db/store.ts";
import { wakeWorker } from "../../store/ipc/client.ts";
import { waitingReads } from "./capture-queue.ts";
import { readSpooled, spooled } from "./spool.ts";

/** Whether any turns, from a time when hooks were on, are waiting for a worker to record them. */
export function hasUnreadTurns(store: Store, home: string): boolean {
  return waitingReads(store).length > 0 || spooled(home).some((path) => !readSpooled(path)?.off);
}

/** Starts a worker if turns are waiting to be recorded, as after a full disk and a restart. */
export async function catchUp(store: Store, settings: Settings): Promise<void> {
  try {
    if (settings.mode === "trusted" && hasUnreadTurns(store, settings.home)) await wakeWorker(settings);
  } catch {
    // Ignored: the caller's own work is done, and `doctor` reports turns that stay unread.
  }
}

/** Whether a full disk has already affected a waiting spool record or job. */
export function hasHitFullDisk(store: Store, home: string): boolean {
  const isInNames = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.size === 0;
  return (
    spooled(home).some(isInNames) || waitingReads(store).some(({ error }) => /is full|disk's space/.test(`${error}`))
  );
}
