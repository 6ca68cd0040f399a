import { contentHash } from "../../base/ids.ts";
import { enqueue, PRIORITY } from "../../store/db/jobs.ts";
import { readMeta, writeMeta } from "../../store/db/meta.ts";
import type { Store } from "../../store/db/store.ts";
import { locateCheckout, readHead } from "../../store/projects/checkout.ts";
import { currentGitConfig } from "../../store/projects/git-config.ts";

export const LEARN_JOB = "learn-rules";

export function queueLearning(store: Store): void {
  enqueue(store, LEARN_JOB, "", PRIORITY.withoutEmbedding);
}

export const DEPENDENCIES_JOB = "dependencies";
export const INSTRUCTIONS_JOB = "instructions";
/** Edits that are not committed are looked at this often. */
const INTERVAL_MS = 15 * 60_000;

/** Queues the reading of the worktree's past dependencies and instruction files, unless done lately at this commit. */
export function queueChecks(store: Store, folder: string): void {
  const checkout = locateCheckout(folder);
  const { commit } = readHead(checkout);
  const key = `checked ${contentHash(checkout.root)}`;
  const [lastCommit, lastAt] = readMeta(store, key)?.split(" ") ?? [];
  if (!commit || (commit === lastCommit && Date.now() - Number(lastAt) < INTERVAL_MS)) return;
  writeMeta(store, key, `${commit} ${Date.now()}`);
  for (const job of [DEPENDENCIES_JOB, INSTRUCTIONS_JOB]) {
    enqueue(store, job, checkout.root, PRIORITY.withoutEmbedding, currentGitConfig());
  }
}
