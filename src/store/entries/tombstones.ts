import type { Store } from "../db/store.ts";
import type { Draft } from "./entry.ts";
import { hashOf } from "./rows.ts";

/** Whether an import would bring back what was purged. A message's words alone ("ok") do not identify it. */
export function wasPurged(store: Store, draft: Draft): boolean {
  const hash = draft.kind === "message" ? null : hashOf(draft);
  return store.value("SELECT 1 FROM tombstones WHERE id = ? OR hash = ?", draft.id ?? null, hash) !== undefined;
}
