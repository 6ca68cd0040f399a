// What a repository had in its recent commits. Each answer is kept until HEAD or git's index changes.
import { statSync } from "node:fs";
import { gitBytes, gitList } from "../git.ts";
import { type Dependency, isManifest, readManifest } from "../manifests/dependencies.ts";
import { foldersAbove, type WorkingTree } from "../tree.ts";

/** How many commits are searched. What is not found in them may belong to another project. */
const RECENT_COMMITS = 1000;
const DIFF = ["diff-tree", "--stdin", "-r", "--no-renames"];

export interface PastDependency extends Dependency {
  manifest: string;
  /** When the manifest that listed it was replaced, in milliseconds. Never, for one that HEAD has. */
  until: number;
}

export interface KeptDependencies {
  commit: string | null;
  dependencies: PastDependency[];
}

interface History {
  state: string;
  commits: Promise<string[] | undefined>;
  paths?: Promise<string[]>;
  dependencies?: Promise<PastDependency[]>;
}

let last: History | undefined;

function historyOf(tree: WorkingTree): History {
  const { checkout } = tree;
  const head = tree.head().commit;
  const index = statSync(`${checkout.git?.ownDir}/index`, { throwIfNoEntry: false });
  const state = [checkout.root, head, index?.ino, index?.mtimeMs].join();
  if (last?.state !== state) {
    last = { state, commits: gitList(checkout, ["rev-list", `--max-count=${RECENT_COMMITS}`, "HEAD", "--"]) };
  }
  return last;
}

/** The files and folders of recent commits and of git's index. */
export function pathsEverKnown(tree: WorkingTree): Promise<string[]> {
  const history = historyOf(tree);
  history.paths ??= listPaths(tree, history);
  return history.paths;
}

async function listPaths(tree: WorkingTree, history: History): Promise<string[]> {
  const { checkout } = tree;
  const commits = await history.commits;
  const options = ["-z", "--name-only", "--no-commit-id", "--diff-filter=D"];
  const lists = await Promise.all([
    gitList(checkout, ["ls-files", "-z", ...(commits ? ["--with-tree=HEAD"] : [])]),
    commits && gitList(checkout, [...DIFF, ...options], `${commits.join("\n")}\n`),
  ]);
  const files = lists.flatMap((paths) => paths ?? []);
  return [...new Set([...files, ...files.flatMap(foldersAbove)])];
}

/** What the manifests of recent commits listed. */
export function dependenciesEverKnown(tree: WorkingTree): Promise<PastDependency[]> {
  const history = historyOf(tree);
  history.dependencies ??= listDependencies(tree, history);
  return history.dependencies;
}

async function listDependencies(tree: WorkingTree, history: History): Promise<PastDependency[]> {
  const commits = await history.commits;
  const manifests = (await pathsEverKnown(tree)).filter(isManifest);
  if (!commits || manifests.length === 0) return [];
  const rows = await gitList(tree.checkout, [...DIFF, "--format=%ct", "--", ...manifests], `${commits.join("\n")}\n`);
  const versions = manifests.map((manifest) => ({
    manifest,
    blob: `HEAD:${manifest}`,
    until: Number.MAX_SAFE_INTEGER,
  }));
  let until = 0;
  for (const row of rows ?? []) {
    const [, blob, manifest] = /^:\d+ \d+ (\w+) \w+ [MD]\t(.*)/.exec(row) ?? [];
    if (blob && manifest) versions.push({ manifest, blob, until });
    // Git counts whole seconds.
    else if (/^\d+$/.test(row)) until = (Number(row) + 1) * 1000;
  }
  const input = versions.map(({ blob }) => `${blob}\n`).join("");
  const output = (await gitBytes(tree.checkout, ["cat-file", "--batch", "--buffer"], input)) ?? Buffer.alloc(0);
  const found = new Map<string, PastDependency>();
  let at = 0;
  for (const { manifest, until } of versions) {
    const start = output.indexOf("\n", at) + 1;
    const size = / blob (\d+)\n$/.exec(output.toString("utf8", at, start))?.[1];
    at = size ? start + Number(size) + 1 : start;
    const listed = size ? readManifest(manifest, output.toString("utf8", start, at - 1)) : [];
    for (const each of listed ?? []) found.getOrInsert(`${each.name} ${manifest}`, { ...each, manifest, until });
  }
  return [...found.values()];
}
