// The check of what was said: a message, a diary entry or a learnt rule. No later edit makes it untrue, but it misleads
// once a path that it names, or a symbol or package that it recommends, is gone.
import { isAbsolute, relative } from "node:path";
import type { Store } from "../../../store/db/store.ts";
import type { Entry } from "../../../store/entries/entry.ts";
import { type Advice, adviceIn } from "../citations/advice.ts";
import { findCitations } from "../citations/find.ts";
import { staysInside, type WorkingTree } from "../tree.ts";
import { overallVerdict } from "../verdict.ts";
import type { Removal } from "./removed.ts";
import type { CheckResult } from "./verdict-cache.ts";

const READ_CHARS = 8000;
const MOST_PATHS = 20;
const MAY_NAME_A_PATH = /\w[/.][A-Za-z_]|\w\/[\s`]|file\b/;

interface Doubts extends Advice {
  paths: string[];
}

/** Whether it takes git to tell. */
export async function needsHistory(store: Store, entry: Entry, tree: WorkingTree): Promise<boolean> {
  return Object.values(await doubtsOn(store, entry, tree)).some(({ length }) => length > 0);
}

export async function examineMessage(store: Store, entry: Entry, tree: WorkingTree): Promise<CheckResult> {
  const { symbolRemoval, packageRemoval } = await import("./removed.ts");
  const { paths, symbols, packages } = await doubtsOn(store, entry, tree);
  const removals = await Promise.all([
    ...paths.map((path) => pathRemoval(path, tree)),
    ...symbols.map((name) => symbolRemoval(name, entry, tree)),
    ...packages.map((name) => packageRemoval(name, entry, tree)),
  ]);
  const gone = removals.filter(({ reason }) => reason);
  return {
    verdict: overallVerdict(gone.map(({ reason }) => ({ status: "contradicted", reason }))),
    restsOn: removals.flatMap((each) => each.paths),
    restsOnWholeTree: removals.slice(paths.length).some(({ reason }) => reason),
  };
}

async function doubtsOn(store: Store, entry: Entry, tree: WorkingTree): Promise<Doubts> {
  const text = tree.checkout.git ? entry.text.slice(0, READ_CHARS) : "";
  const { symbols, packages } = adviceIn(text);
  const unindexed: string[] = [];
  for (const name of symbols) if (!(await isIndexed(store, name, tree))) unindexed.push(name);
  return { paths: absentPaths(text, tree), symbols: unindexed, packages };
}

/** The index has a definition, and its file still has the name. Most symbols are settled by this. */
async function isIndexed(store: Store, name: string, tree: WorkingTree): Promise<boolean> {
  const sql = `SELECT path FROM code_symbols CROSS JOIN code_files USING (version) CROSS JOIN code_trees ON tree = seq
               WHERE name = ? AND root = ? LIMIT 1`;
  const path = store.value<string>(sql, name, tree.checkout.root);
  return path !== undefined && (await tree.read(path))?.includes(name) === true;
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
  const known = await (await import("./history.ts")).pathsEverKnown(tree);
  const meant = known.filter((each) => each === absent || each.endsWith(`/${absent}`));
  const isGone = meant.length > 0 && !meant.some((path) => tree.has(path));
  return { reason: isGone ? `${meant[0]} is gone` : undefined, paths: [absent, ...meant.slice(0, MOST_PATHS)] };
}
