import { basename, dirname } from "node:path";
import { weightOfPath } from "../../code/roles.ts";
import type { Wording } from "../claim.ts";

/**
 * Manifests and the like, in the order in which a note may mean them: in a folder that it names, then above its
 * writer, then nearest the root. Those of tests and examples are left out, unless it names them.
 */
export function nearestFirst(paths: string[], { text, folder = "." }: Wording): string[] {
  const words = new Set(text.toLowerCase().match(/\w+(?:[-.]\w+)*/g));
  const ranked = paths.flatMap((path) => {
    const own = dirname(path);
    const isNamed = own !== "." && words.has(basename(own).toLowerCase());
    const isAbove = `${folder}/`.startsWith(`${own}/`);
    if (!isNamed && !isAbove && weightOfPath(`${own}/`) < 0.75) return [];
    const depth = path.split("/").length;
    return { path, rank: isNamed ? -1000 - basename(own).length : isAbove ? -depth : depth };
  });
  return ranked.sort((a, b) => a.rank - b.rank).map(({ path }) => path);
}
