import { dirname } from "node:path";
import type { AreaClaim } from "../anchors.ts";
import { filesUnder, foldersAbove, type Tree } from "../tree.ts";

/**
 * An area that names a folder is all of that folder. Any other is the folders of its files, without the subfolders
 * that they already have: a map that covers `src/main.ts` does not thereby cover all of `src`.
 */
export async function claimArea(tree: Tree, area: string, covered: string[]): Promise<AreaClaim> {
  const files = await tree.files();
  const whole = filesUnder(files, area);
  if (whole.length > 0) return { kind: "area", cited: area, targets: [{ path: area }], known: whole };
  const parents = [...new Set(covered.map((path) => dirname(path)))];
  // A manifest among the files does not make the project's root a part of the area.
  const folders = parents.length > 1 ? parents.filter((folder) => folder !== ".") : parents;
  const known = new Set(folders.flatMap((folder) => filesUnder(files, folder).map((file) => childOf(folder, file))));
  return { kind: "area", cited: area, targets: folders.map((path) => ({ path })), known: [...known] };
}

export async function addedTo(tree: Tree, { targets, known }: AreaClaim): Promise<string[]> {
  const files = await tree.files();
  const before = new Set(known);
  const added = targets.flatMap(({ path }) =>
    filesUnder(files, path).filter((file) => !before.has(file) && !before.has(childOf(path, file)) && tree.has(file)),
  );
  return [...new Set(added)].sort();
}

/** The folders whose stamps change when a file is added to the area. */
export function foldersOfArea({ targets, known }: AreaClaim): string[] {
  return [...targets.map(({ path }) => path), ...known.filter((path) => !path.endsWith("/")).flatMap(foldersAbove)];
}

/** The file itself if it lies directly in the folder, or else the subfolder that leads to it, with a slash. */
function childOf(folder: string, file: string): string {
  const slash = file.indexOf("/", folder === "." ? 0 : folder.length + 1);
  return slash < 0 ? file : file.slice(0, slash + 1);
}
