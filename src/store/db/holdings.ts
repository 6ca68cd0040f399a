import type { Store } from "./store.ts";

/** What one subject keeps in the store, and how that follows a merge, a split and a purge. */
export interface Holdings<Entry = unknown> {
  /** Every table belongs to one subject, which a test checks against the schema. */
  tables: string[];
  /** Needed if a table has a `project`. It runs after the entries have moved. */
  move?(store: Store, move: Move): void;
  /** The entries, by `seq`, that repeat the given ones and are purged with them. */
  repeats?(store: Store, seqs: number[]): number[];
  /** Removes what holds the text of purged entries, where no trigger does. They have their tombstones by then. */
  purge?(store: Store, entries: Entry[]): void;
  /** Removes what is kept of conversations that are purged whole. */
  purgeConversations?(store: Store, ids: string[]): void;
}

/** Rows go from one project to another, by `seq`: all of them in a merge, and a `part` in a split. */
export interface Move {
  from: number;
  into: number;
  part?: Part;
}

/** What was written in the places that leave. */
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
