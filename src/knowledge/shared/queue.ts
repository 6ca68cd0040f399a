import { existsSync } from "node:fs";
import { join } from "node:path";
import { enqueue, PRIORITY } from "../../store/db/jobs.ts";
import type { Store } from "../../store/db/store.ts";
import { SHARED_FOLDER } from "./folder.ts";

export const SHARED_NOTES_JOB = "shared-notes";

/**
 * Queues a job that reads the worktree's shared notes. Hooks cannot write the store, so the worker loads pulled notes
 * for them.
 */
export function queueSharedNotes(store: Store, root: string): void {
  const isSharing =
    existsSync(join(root, SHARED_FOLDER)) || store.value("SELECT 1 FROM shared_files WHERE root = ?", root);
  if (isSharing) enqueue(store, SHARED_NOTES_JOB, root, PRIORITY.withoutEmbedding);
}
