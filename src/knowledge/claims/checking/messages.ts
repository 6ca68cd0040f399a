// The check of what was said: a message, a diary entry or a learnt rule. No later edit makes it untrue, but it misleads
// once a path that it names, or a symbol or package that it recommends, is gone.
import { dirname, isAbsolute, relative } from "node:path";
import type { Store } from "../../../store/db/store.ts";
import type { Entry } from "../../../store/entries/entry.ts";
import { shelvesIn } from "../../../store/indexes/shelves.ts";
import { adviceIn } from "../citations/advice.ts";
import { findCitations } from "../citations/find.ts";
import { isManifest } from "../manifests/dependencies.ts";
import { staysInside, type WorkingTree } from "../tree.ts";
import { type Finding, overallVerdict, type Verdict } from "../verdict.ts";
import { dependenciesEverKnown, type KeptDependencies, pathsEverKnown } from "./history.ts";
import { readKept } from "./kept.ts";
import type { Removal } from "./removal.ts";
import { packageRemoval } from "./removed-package.ts";
import { indexedUse, symbolRemoval } from "./removed-symbol.ts";
import type { CheckResult } from "./verdict-cache.ts";

const READ_CHARS = 8000;
const MOST_PATHS = 20;
const MAY_NAME_A_PATH = /\w[/.][A-Za-z_]|\w\/[\s`]|file\b/;

/** What can be told without git. `paths`, `symbols` and `packages` are those that it takes git to judge. */
interface FirstLook {
  paths: string[];
  symbols: string[];
  packages: string[];
  /** What to say if git does not answer in time, as it may not within a prompt's budget. */
  meanwhile: Finding[];
  restsOn: string[];
}

export async function quickCheckMessage(
  store: Store,
  entry: Entry,
  tree: WorkingTree,
): Promise<{ verdict: Verdict; isProvisional: boolean }> {
  const { paths, symbols, packages, meanwhile } = await firstLook(store, entry, tree);
  return { verdict: overallVerdict(meanwhile), isProvisional: paths.length + symbols.length + packages.length > 0 };
}

export async function examineMessage(store: Store, entry: Entry, tree: WorkingTree): Promise<CheckResult> {
  const { paths, symbols, packages, restsOn } = await firstLook(store, entry, tree);
  const dependencies = packages.length > 0 ? await dependenciesEverKnown(tree) : [];
  const manifests = dependencies.length > 0 ? (await tree.files()).filter(isManifest) : [];
  const removals = await Promise.all([
    ...paths.map((path) => pathRemoval(path, tree)),
    ...symbols.map((name) => symbolRemoval(name, entry, tree)),
    ...packages.map((name) => packageRemoval(name, entry, tree, { dependencies, manifests })),
  ]);
  return {
    verdict: overallVerdict(removals.flatMap(({ reason }) => (reason ? { status: "contradicted", reason } : []))),
    restsOn: [...restsOn, ...removals.flatMap((each) => each.paths)],
    restsOnWholeTree: removals.slice(paths.length).some(({ reason }) => reason),
  };
}

async function firstLook(store: Store, entry: Entry, tree: WorkingTree): Promise<FirstLook> {
  const text = tree.checkout.git ? entry.text.slice(0, READ_CHARS) : "";
  const { symbols, packages } = adviceIn(text);
  const look: FirstLook = { paths: absentPaths(text, tree), symbols: [], packages: [], meanwhile: [], restsOn: [] };

  const [code] = symbols.length > 0 ? shelvesIn(store, { projects: [entry.project], groups: ["code"] }) : [];
  for (const name of symbols) {
    const use = code && (await indexedUse(store, name, code.seq, tree));
    if (use) look.restsOn.push(use);
    else look.symbols.push(name);
    if (code && !use) look.meanwhile.push({ status: "unchecked", reason: `${name} is not in the indexed code` });
  }

  if (packages.length === 0) return look;
  const { commit, dependencies = [] } = readKept<KeptDependencies>(
    dirname(store.path),
    tree.checkout.root,
    "dependencies",
  );
  const manifests = [...new Set(dependencies.map(({ manifest }) => manifest))];
  for (const name of packages) {
    const { reason, paths } = await packageRemoval(name, entry, tree, { dependencies, manifests });
    if (reason) look.meanwhile.push({ status: "contradicted", reason });
    if (reason || commit !== tree.head().commit) look.packages.push(name);
    else look.restsOn.push(...paths);
  }
  return look;
}

/** The paths that a text speaks of as existing, and that do not exist from the project's root. */
function absentPaths(text: string, tree: WorkingTree): string[] {
  if (!MAY_NAME_A_PATH.test(text)) return [];
  return findCitations(text)
    .flatMap((each) => (each.kind === "path" && each.tense === "present" && each.marking !== "weak" ? [each.path] : []))
    .map((path) => (isAbsolute(path) ? relative(tree.checkout.root, path) : path))
    .filter((path) => staysInside(path) && !tree.has(path))
    .slice(0, MOST_PATHS);
}

/** Removed if the repository once had the path. */
async function pathRemoval(absent: string, tree: WorkingTree): Promise<Removal> {
  const known = await pathsEverKnown(tree);
  const meant = known.filter((each) => each === absent || each.endsWith(`/${absent}`));
  const isGone = meant.length > 0 && !meant.some((path) => tree.has(path));
  return { reason: isGone ? `${meant[0]} is gone` : undefined, paths: [absent, ...meant.slice(0, MOST_PATHS)] };
}
