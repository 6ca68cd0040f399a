import { existsSync, realpathSync } from "node:fs";
import { posix, relative, resolve } from "node:path";
import { UserError } from "../../base/errors.ts";
import { clip, count } from "../../base/text.ts";
import { indexInSubprocess } from "../../knowledge/code/jobs.ts";
import { mayAutoIndex, queueIndex } from "../../knowledge/code/queue.ts";
import { filesAt, type IndexedFile, pathsEndingIn } from "../../knowledge/code/symbols.ts";
import { findTreeChanges } from "../../knowledge/code/tree-changes.ts";
import { type Tree, treeAt } from "../../knowledge/code/trees.ts";
import { wakeWorker } from "../../store/ipc/client.ts";
import type { Context } from "../operation.ts";
import { requireCheckout } from "./index-tree.ts";

/** How long a call waits for indexing before the worker takes over. Clients time a tool out after a minute. */
const INDEX_WAIT_MS = 20_000;

/**
 * The caller's indexed tree, updated with the edits since the last indexing. `current` is false if some are missing.
 */
export async function currentTree(context: Context): Promise<{ tree: Tree; current: boolean }> {
  const { store, settings } = context;
  const checkout = requireCheckout(context);
  const isIndexed = treeAt(store, checkout.root) !== undefined;
  const mayIndex =
    store.writable && (isIndexed ? settings.mode === "trusted" : mayAutoIndex(store, settings, checkout));
  const survey = isIndexed ? await findTreeChanges(store, settings, checkout) : undefined;
  let current = survey?.touched.length === 0 && survey.gone.length === 0;
  if (!current && mayIndex) {
    context.progress("Indexing");
    current = await indexInSubprocess(settings, checkout.root, INDEX_WAIT_MS);
    if (!current && queueIndex(store, settings, checkout.root, { automatic: false })) await wakeWorker(settings);
  }
  const tree = treeAt(store, checkout.root);
  if (tree) return { tree, current };
  throw new UserError(`${checkout.root} has no index. Run \`moorline index\` there.`);
}

/** Resolves a path relative to the caller's folder, else relative to the root, else as the end of a file's path. */
export function locate({ store, cwd }: Context, tree: Tree, given: string): { path: string; files: IndexedFile[] } {
  const written = given.trim().replace(/:\d+(?:[-:]\d+)?$/, "");
  for (const base of [cwd, tree.root]) {
    const absolute = resolve(base, written);
    const path = relative(tree.root, existsSync(absolute) ? realpathSync(absolute) : absolute);
    const files = filesAt(store, tree, path);
    if (files.length > 0) return { path, files };
  }
  const [path, ...others] = pathsEndingIn(store, tree, written);
  if (path && others.length === 0) return { path, files: filesAt(store, tree, path) };
  const quoted = JSON.stringify(clip(given, 200));
  if (path) {
    const some = [path, ...others].slice(0, 5).join(", ");
    throw new UserError(`${quoted} ends ${count(others.length + 1, "path")}, such as ${some}. Give more of it.`);
  }
  const [sameName] = pathsEndingIn(store, tree, posix.basename(written));
  const advice = sameName ? `Did you mean ${sameName}?` : "Check the path, and that it is not ignored.";
  throw new UserError(`The index of ${tree.root} has no ${quoted}. ${advice}`);
}
