import { DAY_MS } from "../../base/time.ts";
import type { Store } from "../db/store.ts";

// Vectors are keyed by the hash of the embedded text, so entries with the same text share them.

const HELD_DAYS = 14;

export function readVectors(store: Store, hash: number, model: string): Uint8Array | undefined {
  return store.get<{ data: Uint8Array }>("SELECT data FROM vectors WHERE hash = ? AND model = ?", hash, model)?.data;
}

/** Does nothing if the text was purged or changed while it was being embedded. */
export function writeVectors(store: Store, hash: number, model: string, data: Uint8Array): void {
  store.run(
    "INSERT OR IGNORE INTO vectors SELECT ?1, ?2, ?3 WHERE EXISTS (SELECT 1 FROM entries WHERE hash = ?1)",
    hash,
    model,
    data,
  );
}

export function dropUnusedVectors(store: Store, hash: number): void {
  store.run(
    `DELETE FROM vectors WHERE hash = ?1
     AND NOT EXISTS (SELECT 1 FROM entries WHERE hash = ?1) AND NOT EXISTS (SELECT 1 FROM held_vectors WHERE hash = ?1)`,
    hash,
  );
}

/** Lets a chunk's vectors outlive it, so that going back to a branch embeds nothing again. */
export function holdVectors(store: Store, hash: number): void {
  store.run("INSERT OR REPLACE INTO held_vectors SELECT hash, ? FROM vectors WHERE hash = ?", Date.now(), hash);
}

export function releaseOldVectors(store: Store): void {
  const expired = "DELETE FROM held_vectors WHERE since < ? RETURNING hash";
  for (const hash of store.column<number>(expired, Date.now() - HELD_DAYS * DAY_MS)) dropUnusedVectors(store, hash);
}

export function* vectorsOnShelf(
  store: Store,
  shelf: number,
  model: string,
): Generator<{ seq: number; data: Uint8Array }> {
  using statement = store.db.prepare<{ seq: number; data: Uint8Array }, [number, string]>(
    "SELECT entries.seq, data FROM entries CROSS JOIN vectors USING (hash) WHERE shelf = ? AND model = ?",
  );
  yield* statement.iterate(shelf, model);
}
