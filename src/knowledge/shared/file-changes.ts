import type { Store } from "../../store/db/store.ts";
import { listSharedFiles, type ReadFile, readSharedFile } from "./folder.ts";

/** A row of `shared_files`. */
export interface KnownFile {
  path: string;
  stamp: string;
  version: number;
  entry: number | null;
}

/** How a worktree's shared notes differ from their copies. */
export interface SharedFileChanges {
  /** New or edited. */
  changed: ReadFile[];
  /** The files that are gone, and those that `changed` replaces. */
  outdated: KnownFile[];
  /** Files with a new stamp but the same content. */
  touched: ReadFile[];
}

/** Costs one `stat` a file while nothing has changed. */
export function findSharedFileChanges(store: Store, root: string): SharedFileChanges {
  const rows = store.all<KnownFile>("SELECT path, stamp, version, entry FROM shared_files WHERE root = ?", root);
  const unmatched = new Map(rows.map((row) => [row.path, row]));
  const changed: ReadFile[] = [];
  const touched: ReadFile[] = [];
  for (const file of listSharedFiles(store, root)) {
    const known = unmatched.get(file.path);
    const read = file.stamp && file.stamp === known?.stamp ? undefined : readSharedFile(root, file);
    // An upgrade changes every stamp, and may be able to read a file that was skipped.
    const isRetried = known?.entry === null && file.stamp !== "";
    if (read && (read.version !== known?.version || isRetried)) {
      changed.push(read);
      continue;
    }
    unmatched.delete(file.path);
    if (read?.stamp) touched.push(read);
  }
  return { changed, outdated: [...unmatched.values()], touched };
}
