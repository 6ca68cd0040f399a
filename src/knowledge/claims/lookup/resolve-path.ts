import { readdirSync } from "node:fs";
import { isAbsolute, join, normalize, relative } from "node:path";
import type { VersionClaim } from "../anchors.ts";
import type { PathCitation, VersionCitation } from "../citations/find.ts";
import { dependenciesNamed, isManifest, readManifest } from "../manifests/dependencies.ts";
import { versionAgrees } from "../manifests/versions.ts";
import { foldersAbove, staysInside, type Tree } from "../tree.ts";

const MOST_MANIFESTS = 100;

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
  return [...new Set(near)].filter((each) => each.endsWith(`/${path}`) && tree.has(each));
}

/** Nothing unless a manifest agrees with the note. */
export async function claimVersion(tree: Tree, citation: VersionCitation): Promise<VersionClaim | undefined> {
  const { name, version, atLeast, marking } = citation;
  // "Retry 3" has the shape of a version too, and is not worth listing the whole tree for.
  const paths = marking === "weak" && !tree.commit ? readdirSync(tree.checkout.root) : await tree.files();
  const claim: VersionClaim = { kind: "version", cited: `${name} ${version}`, name, version, atLeast, targets: [] };
  const manifests = paths.filter(isManifest).sort((a, b) => a.length - b.length);
  for (const path of manifests.slice(0, MOST_MANIFESTS)) {
    const declared = readManifest(path, (await tree.read(path))?.toString() ?? "") ?? [];
    if (dependenciesNamed(name, declared).some((row) => versionAgrees(citation, row))) {
      claim.targets.push({ path, hash: await tree.hashOf(path) });
    }
  }
  return claim.targets.length > 0 ? claim : undefined;
}
