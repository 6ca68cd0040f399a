import { statSync } from "node:fs";
import { isAbsolute, relative } from "node:path";
import type { Entry } from "../../../store/entries/entry.ts";
import type { Checkout } from "../../../store/projects/checkout.ts";
import { findCitations } from "../citations/find.ts";
import { gitList } from "../git.ts";
import { foldersAbove, staysInside, type WorkingTree } from "../tree.ts";
import { overallVerdict, type Verdict } from "../verdict.ts";

const READ_CHARS = 8000;
const MOST_PATHS = 20;
/** How many commits are searched for a deleted path. One that is not found may belong to another project. */
const RECENT_COMMITS = 1000;
const MAY_NAME_A_PATH = /\w[/.][A-Za-z_]|\w\/[\s`]|file\b/;

/** The paths that a message speaks of as existing, and that do not exist from the project's root. */
export function absentPaths({ text }: Entry, tree: WorkingTree): string[] {
  const head = text.slice(0, READ_CHARS);
  if (!tree.checkout.git || !MAY_NAME_A_PATH.test(head)) return [];
  return findCitations(head)
    .flatMap((each) => (each.kind === "path" && each.tense === "present" && each.marking !== "weak" ? [each.path] : []))
    .map((path) => (isAbsolute(path) ? relative(tree.checkout.root, path) : path))
    .filter((path) => staysInside(path) && !tree.has(path))
    .slice(0, MOST_PATHS);
}

/** Contradicted if the repository once had one of the paths. `paths` are those that the verdict depends on. */
export async function judgeAbsentPaths(
  absent: string[],
  tree: WorkingTree,
): Promise<{ verdict: Verdict; paths: string[] }> {
  const known = await pathsEverKnown(tree);
  const meanings = absent.map((path) => known.filter((each) => each === path || each.endsWith(`/${path}`)));
  const gone = meanings.filter((paths) => paths.length > 0 && !paths.some((path) => tree.has(path)));
  const verdict = overallVerdict(gone.map(([path]) => ({ status: "contradicted", reason: `${path} is gone` })));
  return { verdict, paths: [...absent, ...meanings.flatMap((paths) => paths.slice(0, MOST_PATHS))] };
}

let lastKnown: { state: string; paths: Promise<string[]> } | undefined;

/** The files and folders of recent commits and of git's index. */
function pathsEverKnown(tree: WorkingTree): Promise<string[]> {
  const { checkout } = tree;
  const head = tree.head().commit;
  const index = statSync(`${checkout.git?.ownDir}/index`, { throwIfNoEntry: false });
  const state = [checkout.root, head, index?.ino, index?.mtimeMs].join();
  if (lastKnown?.state !== state) lastKnown = { state, paths: listKnown(checkout, head) };
  return lastKnown.paths;
}

async function listKnown(checkout: Checkout, head: string | null): Promise<string[]> {
  const lists = await Promise.all([
    gitList(checkout, ["ls-files", "-z", ...(head ? [`--with-tree=${head}`] : [])]),
    head ? deletedBefore(checkout, head) : [],
  ]);
  const files = lists.flatMap((paths) => paths ?? []);
  return [...new Set([...files, ...files.flatMap(foldersAbove)])];
}

async function deletedBefore(checkout: Checkout, head: string): Promise<string[] | undefined> {
  const commits = await gitList(checkout, ["rev-list", `--max-count=${RECENT_COMMITS}`, head, "--"]);
  const options = ["-r", "-z", "--name-only", "--no-commit-id", "--no-renames", "--diff-filter=D"];
  return commits && gitList(checkout, ["diff-tree", "--stdin", ...options], `${commits.join("\n")}\n`);
}
