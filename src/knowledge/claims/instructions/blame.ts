// Which commit a line of a document was written about.
import { statSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import { diffArrays } from "diff";
import type { Checkout } from "../../../store/projects/checkout.ts";
import { textOf } from "../../rules/instruction-files.ts";
import { gitBytes, gitList } from "../git.ts";
import { commitAt } from "../lookup/commit-tree.ts";
import type { Document } from "./documents.ts";

export interface Origin {
  commit: string;
  /** In seconds. */
  time: number;
}

/**
 * For each line, the commit that last wrote it. A line that git does not have gets the commit that was current when its
 * file was last saved. Nothing if git cannot tell, as in a partial clone.
 */
export async function originsOf(
  { path, text }: Document,
  checkout: Checkout,
): Promise<(Origin | undefined)[] | undefined> {
  const isCommitted = !isAbsolute(path) && (await gitList(checkout, ["ls-tree", "HEAD", "--", path]))?.[0];
  const blamed = isCommitted ? await blame(path, checkout) : [];
  if (!blamed) return undefined;
  const lines = text.split("\n").map((line) => line.trim());
  const committed = blamed.map((each) => each.text);
  const origins: (Origin | undefined)[] = [];
  let next = 0;
  for (const { added, removed, count } of diffArrays(committed, lines, { timeout: 2000 }) ?? []) {
    if (!removed) for (let step = 0; step < count; step++) origins.push(added ? undefined : blamed[next + step]);
    if (!added) next += count;
  }
  if (lines.every((line, index) => !line || origins[index])) return origins;
  const savedAt = statSync(resolve(checkout.root, path)).mtimeMs;
  const commit = await commitAt(checkout, savedAt);
  return lines.map((_line, index) => origins[index] ?? (commit ? { commit, time: savedAt / 1000 } : undefined));
}

/** The commits at which a shallow clone's history is cut off. */
export function shallowCommits({ git }: Checkout): Set<string> {
  return new Set(git ? textOf(join(git.commonDir, "shallow"), Infinity).split("\n").filter(Boolean) : []);
}

/** Blames HEAD, since for the working tree git would run the repository's filters. */
async function blame(path: string, checkout: Checkout): Promise<(Origin & { text: string })[] | undefined> {
  // A line that was only indented, moved, or brought from another file is as old as its words.
  const options = ["--porcelain", "-w", "-M", "--no-textconv", "--no-ignore-revs-file", "HEAD", "--", path];
  // Looking in other files fails if a partial clone lacks one of them.
  const output =
    (await gitBytes(checkout, ["blame", "-C", ...options])) ?? (await gitBytes(checkout, ["blame", ...options]));
  if (!output) return undefined;
  const times = new Map<string, number>();
  let commit = "";
  return output
    .toString()
    .split("\n")
    .flatMap((row) => {
      if (row.startsWith("\t")) {
        const texts = row.replace(/\r$/, "").split("\r");
        return texts.map((text) => ({ commit, time: times.get(commit) ?? 0, text: text.trim() }));
      }
      const [key = "", value] = row.split(" ");
      if (/^[0-9a-f]{40,64}$/.test(key)) commit = key;
      else if (key === "committer-time") times.set(commit, Number(value));
      return [];
    });
}
