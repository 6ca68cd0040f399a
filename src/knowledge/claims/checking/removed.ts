// Whether what someone recommended has since been removed.
import type { Entry } from "../../../store/entries/entry.ts";
import { languageOf } from "../../code/parse/languages.ts";
import { gitList } from "../git.ts";
import { commitAt, treeAt } from "../lookup/commit-tree.ts";
import { definitionsIn } from "../lookup/definitions.ts";
import { dependenciesNamed, isManifest, readManifest } from "../manifests/dependencies.ts";
import type { WorkingTree } from "../tree.ts";
import { dependenciesEverKnown } from "./history.ts";

const GREP = ["grep", "-z", "-I", "-F", "-w", "--no-color", "--no-textconv", "--no-recurse-submodules"];
const PROSE = /\.(?:mdx?|mdc|rst|txt|adoc|jsonl)$/i;
const COMMENT = /^\s*(?:\/\/|\/?\*|# |--)/;
const MOST_PARSED = 20;

export interface Removal {
  /** Missing if it was not removed. */
  reason?: string;
  /** The files that the answer depends on. */
  paths: string[];
}

/** Removed if the project defined it when that was said, and no code has the name now. */
export async function symbolRemoval(name: string, entry: Entry, tree: WorkingTree): Promise<Removal> {
  const { checkout } = tree;
  const mentioning = await gitList(checkout, [...GREP, "-l", "--untracked", "-e", name, "--"]);
  if (!mentioning) return { paths: [] };
  const word = new RegExp(`(?<![\\w$])${RegExp.escape(name)}(?![\\w$])`);
  for (const path of mentioning.filter((each) => !PROSE.test(each))) {
    const lines = (await tree.read(path))?.toString().split("\n");
    if (!lines || lines.some((line) => word.test(line) && !COMMENT.test(line))) return { paths: [path] };
  }
  for (const commit of await commitsAround(entry, tree)) {
    const rows = (await gitList(checkout, [...GREP, "-l", "-e", name, commit, "--"])) ?? [];
    const paths = rows.map((row) => row.slice(commit.length + 1)).filter((path) => languageOf(path));
    const then = paths.length > 0 && (await treeAt(checkout, commit));
    for (const path of paths.slice(0, MOST_PARSED)) {
      const isDefined = then && (await definitionsIn(then, path, name)).definitions.length > 0;
      if (isDefined) return { reason: `${name} is gone from ${path}`, paths: [path] };
    }
  }
  return { paths: [] };
}

/** The commit of that time, and the next, since talk is often of code that is not committed yet. */
async function commitsAround({ git_commit, created_at }: Entry, { checkout }: WorkingTree): Promise<Set<string>> {
  const since = `--max-age=${Math.floor(created_at / 1000)}`;
  const later = (await gitList(checkout, ["rev-list", "--first-parent", since, "HEAD", "--"])) ?? [];
  const commits = [git_commit, await commitAt(checkout, created_at - 1000), ...later.slice(-2)];
  return new Set(commits.flatMap((commit) => (commit && /^[0-9a-f]{7,64}$/.test(commit) ? commit : [])));
}

/** Removed if a manifest listed it when that was said or later, and none does now. */
export async function packageRemoval(name: string, entry: Entry, tree: WorkingTree): Promise<Removal> {
  const past = dependenciesNamed(name, await dependenciesEverKnown(tree));
  // A learnt rule was last said when it was last updated.
  const listed = past.find(({ until }) => until > (entry.kind === "preference" ? entry.updated_at : entry.created_at));
  if (!listed) return { paths: [] };
  const manifests = new Set([...past.map(({ manifest }) => manifest), ...(await tree.files()).filter(isManifest)]);
  for (const path of [...manifests].filter((each) => tree.has(each))) {
    const now = readManifest(path, (await tree.read(path))?.toString() ?? "");
    // One that does not parse, as in mid-edit, may still list it.
    const mayList = now ? dependenciesNamed(name, now).length > 0 : past.some(({ manifest }) => manifest === path);
    if (mayList) return { paths: [path] };
  }
  return { reason: `${listed.name} is no longer in ${listed.manifest}`, paths: [listed.manifest] };
}
