import { skipReasonByName } from "../../code/file-rules.ts";
import type { Target } from "../claim.ts";
import { filesUnder, type Tree } from "../tree.ts";

const SKETCH_SIZE = 12;
const SKETCHED_BYTES = 256 << 10;
const SHORTEST_LINE = 4;

/**
 * A MinHash: the lowest hashes of a file's lines, or of the names in a folder. Two sketches overlap about as much as
 * the contents do. A secret file has none, since one short line could be guessed from its hash.
 */
export async function sketchOf(tree: Tree, path: string): Promise<number[]> {
  if (skipReasonByName(path) === "secret") return [];
  const parts = tree.isFolder(path)
    ? filesUnder(await tree.files(), path).map((file) => file.slice(path.length))
    : ((await tree.read(path))?.toString("utf8", 0, SKETCHED_BYTES).split("\n") ?? []);
  const distinctive = parts.map((part) => part.trim()).filter((part) => part.length >= SHORTEST_LINE);
  return [
    ...Uint32Array.from(new Set(distinctive), (part) => Bun.hash.crc32(part))
      .sort()
      .subarray(0, SKETCH_SIZE),
  ];
}

/** How much two sketches overlap, from 0 to 1. */
export function similarity(a: number[], b: number[]): number {
  return a.filter((hash) => b.includes(hash)).length / Math.max(a.length, b.length, 1);
}

/** A target that records the file or folder as it is in the tree. */
export async function targetAt(tree: Tree, path: string): Promise<Target> {
  return { path, hash: await tree.hashOf(path), sketch: await sketchOf(tree, path) };
}
