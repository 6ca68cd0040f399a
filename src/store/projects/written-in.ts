// Records the place that each entry, fact and conversation was written in, so that a project can be split later.
import type { Store } from "../db/store.ts";

const writingFrom = new WeakMap<Store, string | undefined>();

interface Written {
  id: string;
  project: number;
  hash?: number;
}

/** Names the place that this connection's writes come from, until it is called again. */
export function setWritingPlace(store: Store, path: string | undefined): void {
  writingFrom.set(store, path);
}

/** `made` is for something new, and `repeated` for what was said again or reworded. Must run in a transaction. */
export function recordWrittenIn(
  store: Store,
  { id, project, hash }: Written,
  how: "made" | "repeated",
  path: string | undefined = writingFrom.get(store),
): void {
  if (!path) return;
  const sql = `INSERT INTO written_in SELECT ?, seq, ?, ? FROM places WHERE path = ? AND project = ?
               ON CONFLICT DO UPDATE SET hash = excluded.hash`;
  store.run(sql, id, how === "made", hash ?? null, path, project);
}
