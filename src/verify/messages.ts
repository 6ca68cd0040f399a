import { isAbsolute, relative } from "node:path";
import type { Entry } from "../memory/entry.ts";
import { findCitations } from "./citations.ts";
import { gitList } from "./history.ts";
import { foldersAbove, staysInside, type WorkingTree } from "./tree.ts";
import { overall, type Verdict } from "./verdict.ts";

const READ_CHARS = 8000;
const MOST_PATHS = 20;
/** A path that was deleted longer ago than this is taken for a foreign one. */
const RECENT_COMMITS = 1000;
const MAY_NAME_A_PATH = /\w[/.][A-Za-z_]|\w\/[\s`]|file\b/;

/** The paths that a message speaks of as existing, and that are not there from the project's root. */
export function absentPaths({ text }: Entry, tree: WorkingTree): string[] {
  const head = text.slice(0, READ_CHARS);
  if (!tree.checkout.git || !MAY_NAME_A_PATH.test(head)) return [];
  return findCitations(head)
    .flatMap((each) => (each.kind === "path" && each.tense === "present" && each.marking !== "weak" ? [each.path] : []))
    .map((path) => (isAbsolute(path) ? relative(tree.checkout.root, path) : path))
    .filter((path) => staysInside(path) && !tree.has(path))
    .slice(0, MOST_PATHS);
}

/** Flags the absent paths that this repository once had. Also gives every path that it took them to mean. */
export async function judgeAbsent(absent: string[], tree: WorkingTree): Promise<{ verdict: Verdict; paths: string[] }> {
  const known = await pathsEverKnown(tree);
  const meanings = absent.map((path) => known.filter((each) => each === path || each.endsWith(`/${path}`)));
  const gone = meanings.filter((paths) => paths.length > 0 && !paths.some((path) => tree.has(path)));
  const verdict = overall(gone.map(([path]) => ({ status: "contradicted", reason: `${path} is gone` })));
  return { verdict, paths: [...absent, ...meanings.flatMap((paths) => paths.slice(0, MOST_PATHS))] };
}

const knownByTree = new WeakMap<WorkingTree, Promise<string[]>>();
let lastHistory: { head: string; paths: string[] } | undefined;

function pathsEverKnown(tree: WorkingTree): Promise<string[]> {
  return knownByTree.getOrInsertComputed(tree, async () => {
    const staged = (await gitList(tree.checkout, ["ls-files", "-z"])) ?? [];
    const files = [...(await committedPaths(tree)), ...staged, ...(await tree.files())];
    return [...new Set([...files, ...files.flatMap(foldersAbove)])];
  });
}

async function committedPaths(tree: WorkingTree): Promise<string[]> {
  const [{ checkout }, head] = [tree, tree.head().commit];
  if (!head) return [];
  if (lastHistory?.head === head) return lastHistory.paths;
  const commits = (await gitList(checkout, ["rev-list", `--max-count=${RECENT_COMMITS}`, head, "--"])) ?? [];
  const options = ["-r", "-z", "--name-only", "--no-commit-id", "--no-renames", "--diff-filter=D"];
  const deleted = await gitList(checkout, ["diff-tree", "--stdin", ...options], `${commits.join("\n")}\n`);
  const present = await gitList(checkout, ["ls-tree", "-r", "-z", "--name-only", head]);
  lastHistory = { head, paths: [...(deleted ?? []), ...(present ?? [])] };
  return lastHistory.paths;
}
