// Hooks import this file, so it stays light.
import type { Store } from "../db/store.ts";

/** The hash of each entry's text, in the order given. Null for an entry that has gone. */
export function hashesBySeq(store: Store, seqs: number[]): (number | null)[] {
  return seqs.map((seq) => store.value<number>("SELECT hash FROM entries WHERE seq = ?", seq) ?? null);
}
