import { dirname } from "node:path";
import type { Store } from "../../../store/db/store.ts";
import { traceFault } from "../faults.ts";

/** Counting must never cost the work that it counts, so a failure only leaves a line for `doctor`. */
export function bestEffort(store: Store, count: () => void): void {
  const wasInTransaction = store.db.inTransaction;
  try {
    count();
  } catch (error) {
    // A full disk rolls the caller's transaction back, and the caller must not go on as if it had not.
    if (wasInTransaction && !store.db.inTransaction) throw error;
    traceFault(dirname(store.path), "recording metrics", error);
  }
}
