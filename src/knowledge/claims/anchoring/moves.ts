import { basename, extname } from "node:path";
import type { Anchor } from "../anchors.ts";
import { lastPart, type Target } from "../claim.ts";
import type { FindMoved } from "../kinds/kind.ts";
import { treeAt } from "../lookup/commit-tree.ts";
import { definitionsIn } from "../lookup/definitions.ts";
import { findSymbol, type Located } from "../lookup/find-symbol.ts";
import { likeness, sketchOf } from "../lookup/sketch.ts";
import { foldersAbove, type WorkingTree } from "../tree.ts";

const MOST_COMPARED = 200;
/** How much a file must share with the one that is gone, under another name and under the same. */
const LIKENESS = { renamed: 0.6, sameName: 0.3 };

/** What already stood in its place when the note was written is a namesake or a copy, not where something moved to. */
export function moveFinder(anchor: Anchor, tree: WorkingTree): FindMoved {
  return async (target) => {
    if (target.symbol && target.form) return movedSymbol(target, anchor, tree);
    const path = tree.has(target.path) ? undefined : await movedPath(target, anchor, tree);
    return path ? { path, symbol: target.symbol } : undefined;
  };
}

/** Where a file or folder that is gone now is. */
async function movedPath(target: Target, anchor: Anchor, tree: WorkingTree): Promise<string | undefined> {
  const then = await treeAt(tree.checkout, anchor.commit);
  const files = await tree.files();
  const isNamesake = (path: string): boolean => basename(path) === basename(target.path);
  const paths = target.hash === undefined ? [...new Set(files.flatMap(foldersAbove))] : files;
  const arrivals = paths
    .filter((path) => (then ? !then.has(path) : wasTouchedSince(tree, path, anchor)))
    .map((path) => ({ path, rank: isNamesake(path) ? 0 : extname(path) === extname(target.path) ? 1 : 2 }))
    .sort((a, b) => a.rank - b.rank);
  let best = { path: undefined as string | undefined, score: 0 };
  for (const { path } of arrivals.slice(0, MOST_COMPARED)) {
    const shared = likeness(target.sketch ?? [], await sketchOf(tree, path));
    // Empty files are all alike.
    const isCopy = target.hash !== undefined && target.hash === (await tree.hashOf(path));
    if (isCopy && (shared > 0 || isNamesake(path))) return path;
    const score = shared - LIKENESS[isNamesake(path) ? "sameName" : "renamed"];
    if (score > best.score) best = { path, score };
  }
  return best.path;
}

/** Where a symbol that left its file or its owner now is. */
async function movedSymbol(
  { path, symbol = "", form }: Target,
  anchor: Anchor,
  tree: WorkingTree,
): Promise<Located | undefined> {
  const name = lastPart(symbol);
  const owner = symbol.split(".").at(-2);
  const everywhere = await findSymbol(tree, name);
  const owned = owner && !everywhere.isComplete ? (await findSymbol(tree, name, { owner })).found : [];
  const then = await treeAt(tree.checkout, anchor.commit);
  const alike = [...everywhere.found, ...owned]
    .filter((each) => each.kind !== "prototype" && (each.form === form || each.symbol === symbol))
    .sort((a, b) => Number(b.form === form) - Number(a.form === form));
  for (const each of alike) {
    const isNew = then
      ? !(await definitionsIn(then, each.path, name)).definitions.some((old) => old.symbol === each.symbol)
      : each.path === path || wasTouchedSince(tree, each.path, anchor);
    if (isNew) return each;
  }
  return undefined;
}

/** Stands in for the commit where there is none. Renaming a folder touches only the folder. */
function wasTouchedSince(tree: WorkingTree, path: string, { anchored_at }: Anchor): boolean {
  const wasRenamed = (folder: string): boolean => {
    const { ctimeMs = 0, mtimeMs = 0 } = tree.stat(folder) ?? {};
    return ctimeMs > Math.max(anchored_at, mtimeMs);
  };
  return (tree.stat(path)?.ctimeMs ?? 0) > anchored_at || foldersAbove(path).some(wasRenamed);
}
