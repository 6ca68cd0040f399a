import { existsSync } from "node:fs";
import type { Store } from "../../store/db/store.ts";
import { locateCheckout } from "../../store/projects/checkout.ts";
import { findProject } from "../../store/projects/identify.ts";

/** An indexed working tree. A project has one for each of its worktrees and clones. */
export interface Tree {
  seq: number;
  root: string;
  project: number;
}

export function treeAt(store: Store, root: string): Tree | undefined {
  return store.get("SELECT * FROM code_trees WHERE root = ?", root);
}

export function treesOf(store: Store, project: number): Tree[] {
  return store.all("SELECT * FROM code_trees WHERE project = ? ORDER BY seq DESC", project);
}

/** The indexed tree to use for `root`, and its project's other trees. A folder that was moved keeps its old index. */
export function treesAround(store: Store, root: string): { own: Tree | undefined; others: Tree[] } {
  const indexed = treeAt(store, root);
  const project = indexed?.project ?? (existsSync(root) ? findProject(store, locateCheckout(root))?.seq : undefined);
  const trees = project === undefined ? [] : treesOf(store, project);
  const own = indexed ?? (trees.some((tree) => existsSync(tree.root)) ? undefined : trees[0]);
  return { own, others: trees.filter(({ seq }) => seq !== own?.seq) };
}

export interface Totals {
  files: number;
  /** How many files were left out, by reason. */
  skipped: Record<string, number>;
}

export function totalsOf(store: Store, { seq }: Tree): Totals {
  const reasons = store.all<{ skipped: string; amount: number }>(
    `SELECT skipped, count(*) AS amount FROM code_files WHERE tree = ? AND skipped IS NOT NULL
     GROUP BY skipped ORDER BY amount DESC`,
    seq,
  );
  return {
    files: store.value("SELECT count(version) FROM code_files WHERE tree = ?", seq) ?? 0,
    skipped: Object.fromEntries(reasons.map(({ skipped, amount }) => [skipped, amount])),
  };
}
