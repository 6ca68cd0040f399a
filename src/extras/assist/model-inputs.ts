import type { Store } from "../../store/db/store.ts";
import type { Entry } from "../../store/entries/entry.ts";

type Purpose = "page" | "audit";

/** A hash of what a model last read for this entry. */
export function lastModelInput(store: Store, { seq }: Entry, purpose: Purpose): number | undefined {
  return store.value("SELECT digest FROM llm_readings WHERE entry = ? AND purpose = ?", seq, purpose);
}

export function recordModelInput(store: Store, { seq }: Entry, purpose: Purpose, digest: number): void {
  store.run("INSERT OR REPLACE INTO llm_readings VALUES (?, ?, ?)", seq, purpose, digest);
}
