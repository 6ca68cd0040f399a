import { existsSync } from "node:fs";
import { join } from "node:path";
import { enqueue, PRIORITY } from "../../store/db/jobs.ts";
import type { Store } from "../../store/db/store.ts";
import { SHARED_FOLDER } from "./folder.ts";

export const SHARED_NOTES_JOB = "shared-notes";

/** Hooks do not write, so the worker takes in what a pull has brought for them. */
export function queueSharedNotes(store: Store, root: string): void {
  const isSharing =
    existsSync(join(root, SHARED_FOLDER)) || store.value("SELECT 1 FROM shared_files WHERE root = ?", root);
  if (isSharing) enqueue(store, SHARED_NOTES_JOB, root, PRIORITY.withoutEmbedding);
}
