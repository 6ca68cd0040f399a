// A sparse checkout leaves out files that the project still has.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { BaseClaim } from "./claim.ts";
import { gitList } from "./git.ts";
import { filesUnder, type Tree } from "./tree.ts";
import type { Finding } from "./verdict.ts";

const leftOutByTree = new WeakMap<Tree, Promise<string[]>>();

/** The finding on a claim about a path that is left out. Without `mayRunGit`, any missing path may be such a one. */
export async function judgeLeftOut(
  { targets }: BaseClaim,
  tree: Tree,
  mayRunGit: boolean,
): Promise<Finding | undefined> {
  const { git } = tree.checkout;
  const missing = targets.map(({ path }) => path).filter((path) => !tree.has(path));
  if (missing.length === 0 || tree.commit || !git || !existsSync(join(git.ownDir, "info/sparse-checkout")))
    return undefined;
  if (!mayRunGit) {
    return { status: "unchecked", reason: `${missing[0]} may be outside this sparse checkout`, isProvisional: true };
  }
  const leftOut = await leftOutByTree.getOrInsertComputed(tree, async () => {
    const rows = await gitList(tree.checkout, ["ls-files", "-t", "-z"]);
    return (rows ?? []).flatMap((row) => (row.startsWith("S ") ? row.slice(2) : []));
  });
  const path = missing.find((each) => leftOut.includes(each) || filesUnder(leftOut, each).length > 0);
  return path ? { status: "unchecked", reason: `${path} is outside this sparse checkout`, isNotHere: true } : undefined;
}
