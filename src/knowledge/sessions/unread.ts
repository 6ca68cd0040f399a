// Every command passes through here, so this file stays light.
import { statSync } from "node:fs";
import type { Settings } from "../../base/settings.ts";
import type { Store } from "../../store/db/store.ts";
import { wakeWorker } from "../../store/ipc/client.ts";
import { waitingReads } from "./capture-queue.ts";
import { readSpooled, spooled } from "./spool.ts";

/** Whether something was said, with the hooks on, that only a worker will read. */
export function hasUnreadTurns(store: Store, home: string): boolean {
  return waitingReads(store).length > 0 || spooled(home).some((path) => !readSpooled(path)?.off);
}

/** Starts a worker for turns that none has read, as after a full disk and a restart. */
export async function catchUp(store: Store, settings: Settings): Promise<void> {
  try {
    if (settings.mode === "trusted" && hasUnreadTurns(store, settings.home)) await wakeWorker(settings);
  } catch {
    // The caller's own work is done, and `doctor` tells of turns that stay unread.
  }
}

/** Whether any of that has met a full disk already. */
export function hasMetFullDisk(store: Store, home: string): boolean {
  const isInNames = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.size === 0;
  return (
    spooled(home).some(isInNames) || waitingReads(store).some(({ error }) => /is full|disk's space/.test(`${error}`))
  );
}
