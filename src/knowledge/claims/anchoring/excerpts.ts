// The text that a claim is about. Git has it for what was committed, and the anchor keeps it for what was not.

import { contentHash } from "../../../base/ids.ts";
import { redactedLines } from "../../../base/redact/secrets.ts";
import { skipReasonByContent, skipReasonByName } from "../../code/file-rules.ts";
import { listFiles } from "../../code/files.ts";
import type { Target } from "../claim.ts";
import { gitBytes } from "../git.ts";
import { type Claim, citedCode, kindOf } from "../kinds/all.ts";
import type { Excerpt } from "../kinds/kind.ts";
import type { Tree, WorkingTree } from "../tree.ts";

/** An anchor is parsed at each read of its note, so it keeps no more text than this. */
const MOST = { chars: 48_000, files: 24 };

/** With its secrets redacted. Nothing if the file must not or cannot be shown. */
export async function excerptOf(
  claim: Claim,
  target: Target,
  tree: Tree,
  when: "then" | "now",
): Promise<Excerpt | undefined> {
  const { path } = target;
  if (!tree.has(path)) return { target, text: "", firstLine: 1 };
  const bytes = await tree.read(path);
  if (!bytes || skipReasonByName(path, bytes.length) || skipReasonByContent(path, bytes)) return undefined;
  if (!tree.commit && (await isIgnored(path, tree))) return undefined;
  const file = { target, text: bytes.toString().replaceAll("\r\n", "\n"), firstLine: 1 };
  const { text, firstLine } = (await kindOf(claim).excerpt?.(claim, file, when)) ?? file;
  const count = text.replace(/\n$/, "").split("\n").length;
  const shown = redactedLines(file.text).slice(firstLine - 1, firstLine - 1 + count);
  return { target, text: text && shown.join("\n") + (text.endsWith("\n") ? "\n" : ""), firstLine };
}

/** Marks the targets whose file differs from HEAD's, and keeps their text. */
export async function keepUncommitted(claims: Claim[], tree: WorkingTree): Promise<void> {
  if (!tree.checkout.git || claims.some(({ kind }) => kind === "area")) return;
  const cited = claims.flatMap((claim) => citedCode(claim).map((target) => ({ claim, target })));
  const paths = [...new Set(cited.flatMap(({ target }) => (target.hash === undefined ? [] : target.path)))];
  const uncommitted = new Set<string>();
  await Promise.all(
    paths.slice(0, MOST.files).map(async (path) => {
      if (!(await isCommitted(path, tree))) uncommitted.add(path);
    }),
  );
  let room = MOST.chars;
  for (const { claim, target } of cited.filter((each) => uncommitted.has(each.target.path))) {
    const { text = "", firstLine = 1 } =
      (claim.kind !== "path" && (await excerptOf(claim, target, tree, "then"))) || {};
    const kept = text.length <= room ? text : "";
    room -= kept.length;
    Object.assign(target, { isUncommitted: true, saved: { text: kept, firstLine } });
  }
}

async function isIgnored(path: string, { checkout }: Tree): Promise<boolean> {
  if (!checkout.git) return false;
  const named = await gitBytes(checkout, ["--no-literal-pathspecs", "check-ignore", "--stdin", "-z"], `./${path}\0`);
  // Listing the tree is slower, but also works in a repository that git refuses.
  return named ? named.length > 0 : !(await listFiles(checkout)).includes(path);
}

async function isCommitted(path: string, tree: WorkingTree): Promise<boolean> {
  const { commit } = tree.head();
  const committed = commit && (await gitBytes(tree.checkout, ["cat-file", "blob", `${commit}:${path}`]));
  if (!committed) return false;
  if (contentHash(committed) === (await tree.hashOf(path))) return true;
  // A checkout may have other line ends, and a link or a very large file is not read.
  const now = await tree.read(path);
  return !now || now.toString("latin1").replaceAll("\r\n", "\n") === committed.toString("latin1");
}
