import { existsSync } from "node:fs";
import { type Holdings, leavingRoots, moveRows } from "../../store/db/holdings.ts";
import { enqueue, PRIORITY } from "../../store/db/jobs.ts";
import { INDEX_JOB } from "./queue.ts";

export const CODE_HOLDINGS: Holdings = {
  tables: ["code_trees", "code_files", "code_versions", "code_symbols", "code_chunks", "held_vectors"],
  move(store, move) {
    moveRows(store, move, "code_trees", "root");
    // A project's trees share their chunks, so a tree that leaves must be indexed again. That drops its old chunks.
    for (const root of leavingRoots(store, move, "code_trees")) {
      if (existsSync(root)) enqueue(store, INDEX_JOB, root, PRIORITY.withoutEmbedding);
    }
  },
};
