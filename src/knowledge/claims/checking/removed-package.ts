// Whether a package that someone recommended has since been removed.
import type { Entry } from "../../../store/entries/entry.ts";
import { dependenciesNamed, readManifest } from "../manifests/dependencies.ts";
import type { WorkingTree } from "../tree.ts";
import type { PastDependency } from "./history.ts";
import type { Removal } from "./removal.ts";

/** Removed if a manifest listed it when that was said or later, and none of the `manifests` does now. */
export async function packageRemoval(
  name: string,
  { kind, created_at, updated_at }: Entry,
  tree: WorkingTree,
  known: { dependencies: PastDependency[]; manifests: string[] },
): Promise<Removal> {
  const past = dependenciesNamed(name, known.dependencies);
  // A learnt rule was last said when it was last updated.
  const listed = past.find(({ until }) => until > (kind === "preference" ? updated_at : created_at));
  if (!listed) return { paths: [] };
  const before = past.map(({ manifest }) => manifest);
  for (const path of new Set([...before, ...known.manifests].filter((each) => tree.has(each)))) {
    const now = readManifest(path, (await tree.read(path))?.toString() ?? "");
    // One that does not parse, as in mid-edit, may still list it.
    if (now ? dependenciesNamed(name, now).length > 0 : before.includes(path)) return { paths: [path] };
  }
  return { reason: `${listed.name} is no longer in ${listed.manifest}`, paths: [listed.manifest] };
}
