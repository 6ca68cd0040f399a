import type { Store } from "../../../store/db/store.ts";
import { type Entry, type EntryRow, fromRow } from "../../../store/entries/entry.ts";
import { hasEntry } from "../../../store/entries/lookup.ts";
import type { CommandResult } from "./shell.ts";

export interface CommandRun extends CommandResult {
  ran_at: number;
  git_commit: string | null;
  tree_state: string | null;
}

/** The active notes on these shelves that carry a command, oldest first. */
export function notesWithCommands(store: Store, shelves: number[]): Entry[] {
  const sql =
    "SELECT * FROM entries WHERE shelf IN (SELECT value FROM json_each(?)) AND verify IS NOT NULL ORDER BY seq";
  return store.all<EntryRow>(sql, JSON.stringify(shelves)).map(fromRow);
}

/** The last run of the note's present command in the worktree at `root`. */
export function lastRun(store: Store, { seq, verify }: Entry, root = ""): CommandRun | undefined {
  const sql = `SELECT ran_at, git_commit, tree_state, failure, output FROM command_runs
               WHERE entry = ? AND root = ? AND command = ?`;
  return store.get(sql, seq, root, verify);
}

/** Must run in a transaction. */
export function saveRun(store: Store, entry: Entry, root: string | undefined, run: CommandRun): void {
  // The note may have been purged while its command ran.
  if (!hasEntry(store, entry.id)) return;
  store.run(
    "INSERT OR REPLACE INTO command_runs VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
    entry.seq,
    root ?? "",
    entry.verify,
    run.ran_at,
    run.git_commit,
    run.tree_state,
    run.failure,
    run.output,
  );
}
