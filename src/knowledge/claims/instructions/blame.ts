// Which commit wrote a line of a file, and so which one a line of a document was written about.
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

export interface Blamed extends Origin {
  author: string;
  authorTime: number;
  subject: string;
  /** The file that the line was in at that commit. */
  path: string;
}

/** For each line that git has, the commit that last wrote it. Nothing if git cannot tell, as in a partial clone. */
export async function blameLines(
  { path, text }: Pick<Document, "path" | "text">,
  checkout: Checkout,
): Promise<(Blamed | undefined)[] | undefined> {
  const isCommitted = !isAbsolute(path) && (await gitList(checkout, ["ls-tree", "HEAD", "--", path]))?.[0];
  const blamed = isCommitted ? await blame(path, checkout) : [];
  if (!blamed) return undefined;
  const lines = text.split("\n").map((line) => line.trim());
  const committed = blamed.map((each) => each.text);
  const origins: (Blamed | undefined)[] = [];
  let next = 0;
  for (const { added, removed, count } of diffArrays(committed, lines, { timeout: 2000 }) ?? []) {
    if (!removed) for (let step = 0; step < count; step++) origins.push(added ? undefined : blamed[next + step]);
    if (!added) next += count;
  }
  return origins;
}

/** Like `blameLines`, but a line that git does not have gets the commit that was current when its file was last saved. */
export async function originsOf(document: Document, checkout: Checkout): Promise<(Origin | undefined)[] | undefined> {
  const { path, text } = document;
  const origins = await blameLines(document, checkout);
  if (!origins) return undefined;
  const lines = text.split("\n").map((line) => line.trim());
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
async function blame(path: string, checkout: Checkout): Promise<(Blamed & { text: string })[] | undefined> {
  // A line that was only indented, moved, or brought from another file is as old as its words.
  const options = ["--porcelain", "-w", "-M", "--no-textconv", "--no-ignore-revs-file", "HEAD", "--", path];
  // Looking in other files fails if a partial clone lacks one of them.
  const output =
    (await gitBytes(checkout, ["blame", "-C", ...options])) ?? (await gitBytes(checkout, ["blame", ...options]));
  if (!output) return undefined;
  // Git describes a commit only where it first appears.
  const described = new Map<string, Blamed>();
  let current = { commit: "", time: 0, author: "", authorTime: 0, subject: "", path };
  return output
    .toString()
    .split("\n")
    .flatMap((row) => {
      if (row.startsWith("\t")) {
        const texts = row.replace(/\r$/, "").split("\r");
        return texts.map((text) => ({ ...current, text: text.trim() }));
      }
      const [key = ""] = row.split(" ", 1);
      const value = row.slice(key.length + 1);
      if (/^[0-9a-f]{40,64}$/.test(key)) current = described.getOrInsert(key, { ...current, commit: key });
      else if (key === "committer-time") current.time = Number(value);
      else if (key === "author-time") current.authorTime = Number(value);
      else if (key === "author") current.author = value;
      else if (key === "summary") current.subject = value;
      // Git quotes an unusual name, with escapes that are not worth reading back.
      else if (key === "filename") current.path = value.startsWith('"') ? path : value;
      return [];
    });
}
