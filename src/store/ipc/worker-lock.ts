import { Database } from "bun:sqlite";
import { join } from "node:path";
import { codeOf } from "../../base/errors.ts";
import { workerStatus } from "./client.ts";

const TRY_MS = 50;
const TRIES = 100;

/**
 * Makes this the store's only worker, or gives nothing if another one serves it. The lock is an open SQLite
 * transaction, which the system releases however the process ends.
 */
export async function takeWorkerLock(home: string): Promise<Database | undefined> {
  const lock = new Database(join(home, "worker.lock"), { create: true });
  for (let tries = 0; tries < TRIES; tries++) {
    try {
      lock.run("PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE");
      return lock;
    } catch (error) {
      if (!codeOf(error).startsWith("SQLITE_BUSY")) throw error;
    }
    // A holder that does not answer is starting or leaving, so it soon either answers or releases the lock.
    if (await workerStatus(home)) break;
    await Bun.sleep(TRY_MS);
  }
  lock.close();
  return undefined;
}
