// Whether a symbol that someone recommended has since been removed.

import type { Store } from "../../../store/db/store.ts";
import type { Entry } from "../../../store/entries/entry.ts";
import { entriesBySeq } from "../../../store/entries/lookup.ts";
import { newestWithAll, seqOfPosting } from "../../../store/indexes/keyword-index.ts";
import { termsOf } from "../../../store/indexes/terms.ts";
import { languageOf } from "../../code/parse/languages.ts";
import { gitList } from "../git.ts";
import { commitAt, treeAt } from "../lookup/commit-tree.ts";
import { definitionsIn } from "../lookup/definitions.ts";
import type { WorkingTree } from "../tree.ts";
import type { Removal } from "./removal.ts";

const GREP = ["grep", "-z", "-I", "-F", "-w", "--no-color", "--no-textconv", "--no-recurse-submodules"];
const PROSE = /\.(?:mdx?|mdc|rst|txt|adoc|jsonl)$/i;
const COMMENT = /^\s*(?:\/\/|\/?\*|# |--)/;
const LONGEST_LINE = 200;
const MOST_PARSED = 20;
const MOST_CHUNKS = 50;

/** A file in which the index has the name, and which still has it. That settles most symbols without git. */
export async function indexedUse(
  store: Store,
  name: string,
  shelf: number,
  tree: WorkingTree,
): Promise<string | undefined> {
  const seqs = newestWithAll(store, termsOf(name), shelf, MOST_CHUNKS).map(seqOfPosting);
  const paths = entriesBySeq(store, seqs).flatMap(({ source, text }) => (source && text.includes(name) ? source : []));
  return firstUse(name, [...new Set(paths)], tree);
}

/** Whether the text has the name outside a comment, which may well tell of its removal. */
export function isUsedIn(text: string, name: string): boolean {
  for (let at = text.indexOf(name); at >= 0; at = text.indexOf(name, at + name.length)) {
    const before =
      text
        .slice(Math.max(at - LONGEST_LINE, 0), at)
        .split("\n")
        .at(-1) ?? "";
    const isWhole = !/\w\w/.test(`${before.slice(-1)}${name[0]} ${name.at(-1)}${text.charAt(at + name.length)}`);
    if (isWhole && !COMMENT.test(before)) return true;
  }
  return false;
}

/** The first of the files whose code has the name. */
async function firstUse(name: string, paths: string[], tree: WorkingTree): Promise<string | undefined> {
  for (const path of paths.filter((each) => !PROSE.test(each))) {
    if (isUsedIn((await tree.read(path))?.toString() ?? "", name)) return path;
  }
  return undefined;
}

/** Removed if the project defined it when that was said, and no code has the name now. */
export async function symbolRemoval(name: string, entry: Entry, tree: WorkingTree): Promise<Removal> {
  const { checkout } = tree;
  const mentioning = await gitList(checkout, [...GREP, "-l", "--untracked", "-e", name, "--"]);
  if (!mentioning) return { paths: [] };
  const use = await firstUse(name, mentioning, tree);
  if (use) return { paths: [use] };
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
