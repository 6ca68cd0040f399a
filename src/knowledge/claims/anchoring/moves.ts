import { basename, extname } from "node:path";
import type { FindMoved } from "../anchor-context.ts";
import type { Anchor } from "../anchors.ts";
import { lastPart, type Target } from "../claim.ts";
import { treeAt } from "../lookup/commit-tree.ts";
import { definitionsIn, definitionsWhere } from "../lookup/definitions.ts";
import { findSymbol, type LocatedDefinition } from "../lookup/find-symbol.ts";
import { similarity, sketchOf } from "../lookup/sketch.ts";
import { foldersAbove, type WorkingTree } from "../tree.ts";

const MOST_COMPARED = 200;
/** How similar a file must be to a missing one to count as its move, under another name and under the same. */
const LEAST_SIMILARITY = { renamed: 0.6, sameName: 0.3 };

/** Finds where an anchor's targets have moved. Whatever existed at the anchor's commit is a copy, and not a move. */
export function moveFinder(anchor: Anchor, tree: WorkingTree): FindMoved {
  const find: FindMoved = async (target) => {
    if (target.symbol && target.form)
      return (await movedSymbol(target, anchor, tree)) ?? renamedSymbol(target, anchor, tree);
    const path = tree.has(target.path) ? undefined : await movedPath(target, anchor, tree);
    return path ? { path, symbol: target.symbol } : undefined;
  };
  find.treeThen = () => treeAt(tree.checkout, anchor.commit);
  return find;
}

/** The new path of a missing file or folder. */
async function movedPath(target: Target, anchor: Anchor, tree: WorkingTree): Promise<string | undefined> {
  const then = await treeAt(tree.checkout, anchor.commit);
  const files = await tree.files();
  const hasSameName = (path: string): boolean => basename(path) === basename(target.path);
  const paths = target.hash === undefined ? [...new Set(files.flatMap(foldersAbove))] : files;
  const newPaths = paths
    .filter((path) => (then ? !then.has(path) : wasTouchedSince(tree, path, anchor)))
    .map((path) => ({ path, rank: hasSameName(path) ? 0 : extname(path) === extname(target.path) ? 1 : 2 }))
    .sort((a, b) => a.rank - b.rank);
  let best: { path?: string; score: number } = { score: 0 };
  for (const { path } of newPaths.slice(0, MOST_COMPARED)) {
    const shared = similarity(target.sketch ?? [], await sketchOf(tree, path));
    // All empty files have one hash, so an empty copy counts only under the same name.
    const isCopy = target.hash !== undefined && target.hash === (await tree.hashOf(path));
    if (isCopy && (shared > 0 || hasSameName(path))) return path;
    const score = shared - LEAST_SIMILARITY[hasSameName(path) ? "sameName" : "renamed"];
    if (score > best.score) best = { path, score };
  }
  return best.path;
}

/** The new place of a symbol that left its file or its class. */
async function movedSymbol(
  { path, symbol = "", form, logic }: Target,
  anchor: Anchor,
  tree: WorkingTree,
): Promise<LocatedDefinition | undefined> {
  const name = lastPart(symbol);
  const owner = symbol.split(".").at(-2);
  const everywhere = await findSymbol(tree, name);
  const owned = owner && !everywhere.isComplete ? (await findSymbol(tree, name, { owner })).found : [];
  const then = await treeAt(tree.checkout, anchor.commit);
  const alike = [...everywhere.found, ...owned]
    .filter(
      (each) => each.kind !== "prototype" && (each.form === form || each.logic === logic || each.symbol === symbol),
    )
    .sort((a, b) => Number(b.form === form) - Number(a.form === form));
  for (const each of alike) {
    const isNew = then
      ? !(await definitionsIn(then, each.path, name)).definitions.some((old) => old.symbol === each.symbol)
      : each.path === path || wasTouchedSince(tree, each.path, anchor);
    if (isNew) return each;
  }
  return undefined;
}

/** The one definition that is new in the symbol's file, and has its logic under another name. */
async function renamedSymbol(
  target: Target,
  anchor: Anchor,
  tree: WorkingTree,
): Promise<LocatedDefinition | undefined> {
  const { path, logic } = target;
  const bytes = logic && (await tree.read(path));
  if (!bytes) return undefined;
  const wordsIn = (text: Buffer | undefined): Set<string> => new Set(text?.toString().match(/[\p{L}\p{N}_$]+/gu));
  const then = await treeAt(tree.checkout, anchor.commit);
  const names = wordsIn(bytes).difference(wordsIn(await then?.read(path)));
  const alike = (await definitionsWhere(tree, path, { names })).definitions.filter((each) => each.logic === logic);
  return alike.length === 1 && alike[0] ? { ...alike[0], path } : undefined;
}

/**
 * Whether a path may be new since the anchor, for when the anchor's commit is not available. Renaming a folder changes
 * the times of the folder, and not of its files.
 */
function wasTouchedSince(tree: WorkingTree, path: string, { anchored_at }: Anchor): boolean {
  const wasRenamed = (folder: string): boolean => {
    const { ctimeMs = 0, mtimeMs = 0 } = tree.stat(folder) ?? {};
    return ctimeMs > Math.max(anchored_at, mtimeMs);
  };
  return (tree.stat(path)?.ctimeMs ?? 0) > anchored_at || foldersAbove(path).some(wasRenamed);
}
