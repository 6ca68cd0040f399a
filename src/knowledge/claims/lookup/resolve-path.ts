import { dirname, isAbsolute, join, normalize, relative } from "node:path";
import { languageOf } from "../../code/parse/languages.ts";
import { isTest, weightOfPath } from "../../code/roles.ts";
import type { Citation, PathCitation } from "../citations/types.ts";
import { foldersAbove, staysInside, type Tree } from "../tree.ts";

/**
 * The files or folders that a path in prose may mean: from the root, from the writer's `folder`, or as the end of a
 * longer path. What git ignores is left out, since other checkouts lack it.
 */
export async function pathsMeant(
  tree: Tree,
  { path, marking }: Pick<PathCitation, "path" | "marking">,
  folder: string,
): Promise<string[]> {
  const spellings = isAbsolute(path) ? [relative(tree.checkout.root, path)] : [normalize(path), join(folder, path)];
  const exact = spellings.find((each) => each !== "." && staysInside(each) && tree.has(each));
  if (!exact && (marking === "weak" || !staysInside(path))) return [];
  if (exact && !tree.checkout.git) return [exact];
  const files = await tree.files();
  if (exact) return files.some((file) => file === exact || file.startsWith(`${exact}/`)) ? [exact] : [];
  const near = files.filter((file) => file.includes(`/${path}`)).flatMap((file) => [file, ...foldersAbove(file)]);
  return [...new Set(near)].filter((each) => each.endsWith(`/${path}`) && tree.has(each) && !isSample(each, path));
}

/** ".env files" and "a package.json" do not mean the copy that a test or an example happens to have. */
function isSample(found: string, written: string): boolean {
  return (
    weightOfPath(found.slice(0, -written.length)) < 0.5 &&
    !isTest(written) &&
    !written.includes("/") &&
    (!languageOf(written) || /fixture|testdata/.test(found))
  );
}

/** What each cited path may mean. If the text has both `retry.ts` and `src/retry.ts`, the first means the second. */
export async function placesOf(citations: Citation[], tree: Tree, folder: string): Promise<Map<string, string[]>> {
  const places = new Map<string, string[]>();
  for (const each of citations) if (each.kind === "path") places.set(each.path, await pathsMeant(tree, each, folder));
  const certain = new Set([...places.values()].filter(({ length }) => length === 1).flat());
  for (const [cited, paths] of places) {
    const spelledOut = paths.filter((path) => certain.has(path) || certain.has(dirname(path)));
    if (spelledOut.length > 0) places.set(cited, spelledOut);
  }
  return places;
}
