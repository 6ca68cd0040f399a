import { dirname } from "node:path";
import { count } from "../../../base/text.ts";
import type { BaseClaim } from "../claim.ts";
import { filesUnder, foldersAbove, staysInside, type Tree } from "../tree.ts";
import { FRESH } from "../verdict.ts";
import type { ClaimKind } from "./kind.ts";
import { withoutSecretHashes } from "./targets.ts";

const MOST_KNOWN = 100_000;
const NAMED_FILES = 3;

/** The area of a map. Its targets are folders, and it holds while no file is added to them. */
export interface AreaClaim extends BaseClaim {
  kind: "area";
  /** The files that the folders held. A path that ends in a slash is a subfolder that is not part of the area. */
  known: string[];
}

export const area: ClaimKind<AreaClaim> = {
  source: "options",
  schema({ z, text }) {
    const path = text.refine((each) => staysInside(each.replace(/\/$/, "")));
    return { known: z.array(path).max(MOST_KNOWN) };
  },
  find: (note) => (note.area === undefined ? [] : [{ cited: note.area }]),
  /**
   * An area that names a folder is all of that folder. Any other is the folders of its files, without the subfolders
   * that they already have: a map that covers `src/main.ts` does not thereby cover all of `src`.
   */
  async anchor({ cited }, { tree, note }) {
    const files = await tree.files();
    const whole = filesUnder(files, cited);
    if (whole.length > 0) return { kind: "area", cited, targets: [{ path: cited }], known: whole };
    const parents = [...new Set(note.files?.map((path) => dirname(path)))];
    // A manifest among the files does not make the project's root a part of the area.
    const folders = parents.length > 1 ? parents.filter((folder) => folder !== ".") : parents;
    const known = new Set(folders.flatMap((folder) => filesUnder(files, folder).map((file) => childOf(folder, file))));
    return { kind: "area", cited, targets: folders.map((path) => ({ path })), known: [...known] };
  },
  async judge(claim, tree, findMoved) {
    // Listing the project's files takes git.
    if (!findMoved) {
      return { status: "unchecked", reason: "new files in its area are not checked yet", isProvisional: true };
    }
    const added = await filesAddedTo(claim, tree);
    if (added.length === 0) return FRESH;
    return { status: "stale", reason: `${count(added.length, "new file")}: ${added.slice(0, NAMED_FILES).join(", ")}` };
  },
  describe: ({ cited }) => cited,
  // A map's code is in its file claims.
  citedCode: () => [],
  watchedFolders: ({ known }) => known.filter((path) => !path.endsWith("/")).flatMap(foldersAbove),
  publish: withoutSecretHashes,
};

export async function filesAddedTo({ targets, known }: AreaClaim, tree: Tree): Promise<string[]> {
  const files = await tree.files();
  const before = new Set(known);
  const added = targets.flatMap(({ path }) =>
    filesUnder(files, path).filter((file) => !before.has(file) && !before.has(childOf(path, file)) && tree.has(file)),
  );
  return [...new Set(added)].sort();
}

/** The file itself if it lies directly in the folder, or else the subfolder that leads to it, with a slash. */
function childOf(folder: string, file: string): string {
  const slash = file.indexOf("/", folder === "." ? 0 : folder.length + 1);
  return slash < 0 ? file : file.slice(0, slash + 1);
}
