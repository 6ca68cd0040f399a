import { closeSync, existsSync, openSync, readSync, statSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../../base/errors.ts";
import { holdsHome } from "../../base/paths.ts";
import type { Settings } from "../../base/settings.ts";
import { enqueue, PRIORITY } from "../../store/db/jobs.ts";
import type { Store } from "../../store/db/store.ts";
import { type Checkout, locateCheckout } from "../../store/projects/checkout.ts";
import { currentGitConfig } from "../../store/projects/git-config.ts";
import { treeAt } from "./trees.ts";

/** The job that indexes a working tree. Its target is the tree's root, and its payload the asker's git config. */
export const INDEX_JOB = "index";

/** Queues a refresh of the tree around `folder`, and says whether it did. The caller wakes the worker. */
export function queueIndex(
  store: Store,
  settings: Settings,
  folder: string,
  { automatic }: { automatic: boolean },
): boolean {
  if (automatic && !existsSync(folder)) return false;
  const checkout = locateCheckout(folder);
  if (automatic && !mayAutoIndex(store, settings, checkout)) return false;
  refuseHome(checkout);
  store.writeDerived(() => enqueue(store, INDEX_JOB, checkout.root, PRIORITY.withoutEmbedding, currentGitConfig()));
  return true;
}

export function mayAutoIndex(store: Store, settings: Settings, checkout: Checkout): boolean {
  const { auto_index, auto_index_max_files, mode } = settings;
  const isWanted = auto_index === "always" || (auto_index === "git" && checkout.git !== undefined);
  if (!isWanted || mode !== "trusted" || holdsHome(checkout.root)) return false;
  // Embedding a huge tree takes hours, which only its user should decide on.
  return trackedFiles(checkout) <= auto_index_max_files || treeAt(store, checkout.root) !== undefined;
}

/** Counts tracked files from the header of git's index: a signature, a version and the count, four bytes each. */
function trackedFiles({ git }: Checkout): number {
  const path = git && join(git.ownDir, "index");
  if (!path || !statSync(path, { throwIfNoEntry: false })?.isFile()) return 0;
  const header = Buffer.alloc(12);
  const file = openSync(path, "r");
  readSync(file, header);
  closeSync(file);
  return header.readUInt32BE(8);
}

export function refuseHome(checkout: Checkout): void {
  if (!holdsHome(checkout.root)) return;
  throw new UserError(
    `${checkout.root} is, or holds, your home folder, which is never indexed. ` +
      "Run this in a project's folder, after `git init` there if your home is itself a repository.",
  );
}
