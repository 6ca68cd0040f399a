import type { Store } from "./store.ts";

/**
 * The tables that one subject owns, and how their rows are updated when projects are merged or split, or on a purge.
 */
export interface Holdings<Entry = unknown> {
  /** Every table belongs to one subject, which a test checks against the schema. */
  tables: string[];
  /** Needed if a table has a `project`. It runs after the entries have moved. */
  move?(store: Store, move: Move): void;
  /** The entries, by `seq`, that repeat the given ones and are purged with them. */
  repeats?(store: Store, seqs: number[]): number[];
  /**
   * Deletes the rows that hold text of purged entries, where no trigger does. It runs after the tombstones are written.
   */
  purge?(store: Store, entries: Entry[]): void;
  /** Removes what is kept of conversations that are purged whole. */
  purgeConversations?(store: Store, ids: string[]): void;
}

/** A move of rows between two projects, given by `seq`. A merge moves all rows, and a split only those of `part`. */
export interface Move {
  from: number;
  into: number;
  part?: Part;
}

/** What a split moves: the places that leave, and what was written in them. */
export interface Part {
  places: number[];
  facts: string[];
  conversations: string[];
  /** Whether a worktree belongs to one of the places. */
  hasRoot(root: string): boolean;
}

/** Moves a table's rows. In a split, only those whose `column` has one of the `values`. */
export function moveRows(store: Store, move: Move, table: string, column: string, values: unknown[] = []): void {
  store.run(
    `UPDATE ${table} SET project = ?1 WHERE project = ?2 AND (?3 OR ${column} IN (SELECT value FROM json_each(?4)))`,
    move.into,
    move.from,
    move.part === undefined,
    JSON.stringify(values),
  );
}

/** The worktrees in a table's `root` that leave in a split. */
export function leavingRoots(store: Store, { part }: Move, table: string): string[] {
  return part ? store.column<string>(`SELECT DISTINCT root FROM ${table}`).filter(part.hasRoot) : [];
}
