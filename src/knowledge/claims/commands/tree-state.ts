import { posix } from "node:path";
import { derivedId } from "../../../base/ids.ts";
import type { Store } from "../../../store/db/store.ts";
import type { Checkout } from "../../../store/projects/checkout.ts";
import { WorkingTree } from "../tree.ts";

// The hashes of a project's files at the time of a run. Nobody can say which files a command or an app depends on, so
// they cover all that git does not ignore.

/** How a report of `proof` begins. Saving a report into the project does not count as a change to it. */
export const REPORT_START = '<!doctype html><meta name="generator" content="moorline proof">';
const SHARED_NOTE = /^\.moorline\/.*\.md$/i;

export interface TreeState {
  /** Globs of the files that count. None means every file. */
  covers: string[];
  /** By path. While the stamp is the same, the file need not be read. */
  files: Record<string, [stamp: string, hash: number]>;
}

export async function readTreeState(checkout: Checkout, covers: string[] = []): Promise<TreeState> {
  const tree = new WorkingTree(checkout);
  const files: [string, TreeState["files"][string]][] = [];
  for (const path of await covered(tree, covers)) {
    const hash = (await isProofReport(tree, path)) ? undefined : await tree.hashOf(path);
    if (hash !== undefined) files.push([path, [tree.isSettled(path) ? tree.stampOf(path) : "unsettled", hash]]);
  }
  return { covers, files: Object.fromEntries(files) };
}

/** The state before a run, with the files that the run made. A file that was edited meanwhile counts as changed. */
export async function withNewFiles(before: TreeState, checkout: Checkout): Promise<TreeState> {
  const after = await readTreeState(checkout, before.covers);
  return { ...before, files: { ...after.files, ...before.files } };
}

/** Stores the state and gives its id. Must run in the transaction of the write that refers to it. */
export function keepTreeState(store: Store, state: TreeState): string {
  const contents = Object.entries(state.files).map(([path, [, hash]]) => `${path} ${hash}`);
  const id = derivedId(state.covers, contents.sort());
  store.run("INSERT OR REPLACE INTO tree_states VALUES (?, ?)", id, JSON.stringify(state));
  return id;
}

export function dropUnusedTreeStates(store: Store): void {
  store.run("DELETE FROM tree_states WHERE id IN (SELECT id FROM unused_tree_states)");
}

const comparisons = new WeakMap<WorkingTree, Map<string, Promise<string | undefined>>>();

/** How the tree differs from a stored state, such as "src/app.ts and 2 more changed". Nothing if it does not. */
export function changeSince(store: Store, id: string, tree: WorkingTree): Promise<string | undefined> {
  return comparisons.getOrInsert(tree, new Map()).getOrInsertComputed(id, async () => {
    const state: TreeState = JSON.parse(store.value<string>("SELECT files FROM tree_states WHERE id = ?", id) ?? "");
    const [first, ...more] = await changedFiles(state, tree);
    return first && `${first}${more.length > 0 ? ` and ${more.length} more` : ""} changed`;
  });
}

async function changedFiles({ covers, files }: TreeState, tree: WorkingTree): Promise<string[]> {
  const changed: string[] = [];
  for (const [path, [stamp, hash]] of Object.entries(files)) {
    if (tree.stampOf(path) !== stamp && (await tree.hashOf(path)) !== hash) changed.push(path);
  }
  for (const path of await covered(tree, covers)) {
    const isNew = !Object.hasOwn(files, path) && tree.has(path) && !tree.isFolder(path);
    if (isNew && !(await isProofReport(tree, path))) changed.push(path);
  }
  return changed;
}

/** A path from the project's root, or a glob. A folder stands for all that is in it. */
export function globOf(pattern: string): Bun.Glob {
  const path = posix.join(".", pattern).replace(/\/$/, "");
  return new Bun.Glob(path === "." ? "**" : `${path}{,/**}`);
}

async function covered(tree: WorkingTree, covers: string[]): Promise<string[]> {
  const globs = covers.map(globOf);
  const isCovered = (path: string): boolean => globs.length === 0 || globs.some((glob) => glob.match(path));
  return (await tree.files()).filter((path) => !SHARED_NOTE.test(path) && isCovered(path));
}

async function isProofReport(tree: WorkingTree, path: string): Promise<boolean> {
  const bytes = path.endsWith(".html") ? await tree.read(path) : undefined;
  // The file that a shell has just opened for a report is still empty.
  return bytes?.length === 0 || bytes?.indexOf(REPORT_START) === 0;
}
