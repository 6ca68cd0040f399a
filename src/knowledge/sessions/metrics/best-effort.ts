import { dirname } from "node:path";
import type { Store } from "../../../store/db/store.ts";
import { logFault } from "../faults.ts";

/** Runs code that records metrics. A failure is only logged for `doctor`, and does not fail the measured work. */
export function bestEffort(store: Store, count: () => void): void {
  const wasInTransaction = store.db.inTransaction;
  try {
    count();
  } catch (error) {
    // A full disk rolls the caller's transaction back, and the caller must not go on as if it had not.
    if (wasInTransaction && !store.db.inTransaction) throw error;
    logFault(dirname(store.path), "recording metrics", error);
  }
}
