import type { Store } from "../../store/db/store.ts";
import { treesAround } from "./trees.ts";

/** Lines count from 1 and include both ends. */
export interface LineRange {
  startLine: number;
  endLine: number;
}

/** The chunks of the worktree's project that only other worktrees have. */
export function hiddenChunks(store: Store, root: string): number[] {
  const { own, others } = treesAround(store, root);
  if (others.length === 0) return [];
  return store.column(
    `SELECT DISTINCT chunk.entry
     FROM code_files AS theirs
     LEFT JOIN code_files AS ours ON ours.tree = ? AND ours.path = theirs.path
     CROSS JOIN code_chunks AS chunk ON chunk.version = theirs.version
     WHERE theirs.tree IN (SELECT value FROM json_each(?)) AND theirs.version IS NOT ours.version
       AND NOT EXISTS (SELECT 1 FROM code_chunks WHERE version = ours.version AND entry = chunk.entry)`,
    own?.seq ?? null,
    JSON.stringify(others.map(({ seq }) => seq)),
  );
}

/** Where chunks stood at the last index, by `seq`: in the worktree at `root` if it has them, else in another. */
export function linesOfChunks(store: Store, root: string | undefined, seqs: number[]): Map<number, LineRange> {
  const rows = store.all<LineRange & { entry: number }>(
    `SELECT entry, start_line AS startLine, end_line AS endLine
     FROM json_each(?) CROSS JOIN code_chunks ON entry = value
     CROSS JOIN code_files USING (version) CROSS JOIN code_trees ON code_trees.seq = tree
     ORDER BY code_trees.root IS ?`,
    JSON.stringify(seqs),
    root ?? null,
  );
  return new Map(rows.map(({ entry, ...range }) => [entry, range]));
}
