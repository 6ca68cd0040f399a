import type { Store } from "../store/store.ts";

/** The chunks of the worktree's project that only other worktrees have. */
export function hiddenChunks(_store: Store, _root: string): number[] {
  return [];
}
