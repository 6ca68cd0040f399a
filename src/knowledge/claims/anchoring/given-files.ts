import { existsSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { UsageError } from "../../../base/errors.ts";
import { count, quoted } from "../../../base/text.ts";
import type { Checkout } from "../../../store/projects/checkout.ts";
import { tidyArea } from "../map-text.ts";
import { filesUnder, realPathOf, staysInside, WorkingTree } from "../tree.ts";

/** The most files that a note may be given. Each is hashed at the save, and checked on every read. */
const MOST_FILES = 500;

/** Paths as someone typed them, from their folder or from the root, turned into paths from the root. */
export function pathsFromRoot(given: string[], cwd: string, { root }: Checkout): string[] {
  const paths = withinLimit(given).map((path) => {
    // "src/a.ts:12" is how editors and agents point into a file.
    const spellings = [path, path.trim().replace(/:\d+(?:[:-]\d+)?$/, "")]
      .filter((each) => each && !each.includes("\0"))
      .flatMap((each) => [resolve(cwd, each), resolve(root, each)])
      .map((each) => relative(root, realPathOf(each)) || ".")
      .filter(staysInside);
    const found = spellings.find((each) => existsSync(join(root, each))) ?? spellings[0];
    if (found) return found;
    throw new UsageError(`${quoted(path, 200)} is not a file of the project. Give one inside ${root}.`);
  });
  return [...new Set(paths)];
}

/** The files of a map: those given and those in given folders, or else all in the folder that the area names. */
export async function filesOfMap(area: string, paths: string[], checkout: Checkout): Promise<string[]> {
  const tree = new WorkingTree(checkout);
  const places = paths.length > 0 ? paths : [tidyArea(area)].filter(staysInside);
  const all = places.some((place) => tree.isFolder(place)) ? await tree.files() : [];
  const files = places.flatMap((place) =>
    tree.isFolder(place) ? filesUnder(all, place).filter((file) => tree.has(file)) : [place],
  );
  if (files.some((file) => tree.has(file))) return withinLimit([...new Set(files)]);
  throw new UsageError("A map needs at least one file that exists. Give its files, or a folder as its area.");
}

function withinLimit(paths: string[]): string[] {
  if (paths.length <= MOST_FILES) return paths;
  throw new UsageError(`That is ${count(paths.length, "file")}, over the limit of ${MOST_FILES}. Give the key ones.`);
}
