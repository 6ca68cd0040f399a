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

/** The vectors of those of the entries that stand on the shelf. */
export function vectorsOnShelf(store: Store, shelf: number, model: string, seqs: number[]): [number, Uint8Array][] {
  return store.rows(
    `SELECT entries.seq, data FROM json_each(?) CROSS JOIN entries ON entries.seq = value CROSS JOIN vectors USING (hash)
     WHERE shelf = ? AND model = ?`,
    JSON.stringify(seqs),
    shelf,
    model,
  );
}

/** Does nothing if the entry was purged, reworded or moved while it was being embedded. */
export function writeSigns(
  store: Store,
  entry: { seq: number; hash: number; shelf: number },
  [search, clustering]: Uint8Array[],
): void {
  const sql =
    "INSERT OR REPLACE INTO vector_signs SELECT seq, ?, ? FROM entries WHERE seq = ? AND hash = ? AND shelf = ?";
  store.run(sql, search ?? null, clustering ?? null, entry.seq, entry.hash, entry.shelf);
}

export function dropSigns(store: Store, seq: number): void {
  store.run("DELETE FROM vector_signs WHERE entry = ?", seq);
}

/** The signs of those of the entries that have any. */
export function signsOf(store: Store, column: "search" | "clustering", seqs: number[]): [number, Uint8Array][] {
  return store.rows(
    `SELECT entry, ${column} FROM json_each(?) CROSS JOIN vector_signs ON entry = value WHERE ${column} IS NOT NULL`,
    JSON.stringify(seqs),
  );
}
