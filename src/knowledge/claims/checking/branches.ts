import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Anchor } from "../anchors.ts";
import { gitBytes, gitList } from "../git.ts";
import { IGNORE_MOVES, judge } from "../judge.ts";
import type { Claim } from "../kinds/all.ts";
import { commitAt, treeAt } from "../lookup/commit-tree.ts";
import type { WorkingTree } from "../tree.ts";
import type { Finding } from "../verdict.ts";

/** How many of the commits that touched a file are tried as the one that merged a note's work. */
const MOST_TRIED_COMMITS = 8;

/** The branch that a note was written on, unless that is the one checked out. */
export function otherBranch({ branch }: Anchor, tree: WorkingTree): string | undefined {
  return tree.checkout.git && branch && branch !== tree.head().branch ? branch : undefined;
}

/** Why the code that a note was written on may never have been in this checkout, as far as files show without git. */
export function doubtfulOrigin(anchor: Anchor, tree: WorkingTree): string | undefined {
  const branch = otherBranch(anchor, tree);
  if (branch) return `written on ${branch}, which may not be merged`;
  return mayBeUnpulled(anchor, tree) ? "written on code that may not be pulled yet" : undefined;
}

/** A shared note has no branch: its file travels with its code. */
function mayBeUnpulled(anchor: Anchor, tree: WorkingTree): boolean {
  const { git } = tree.checkout;
  if (!git || !anchor.branch) return false;
  if (wasEditedElsewhere(anchor)) return true;
  if (!anchor.commit || anchor.commit === tree.head().commit) return false;
  const reflog = join(git.ownDir, "logs/HEAD");
  return !(statSync(reflog, { throwIfNoEntry: false })?.isFile() && readFileSync(reflog).includes(anchor.commit));
}

/** Only the machine that a note was written on keeps the text of what was uncommitted. */
function wasEditedElsewhere({ claims }: Anchor): boolean {
  return claims.some(({ targets }) => targets.some(({ isUncommitted, saved }) => isUncommitted && !saved));
}

/** Whether a note of this same branch was written on commits or edits that this checkout lacks. */
export async function isUnpulled(anchor: Anchor, tree: WorkingTree): Promise<boolean> {
  const { checkout } = tree;
  if (!mayBeUnpulled(anchor, tree)) return false;
  // A shallow clone that begins after the note has the note's code behind it, not ahead.
  const isShallow = existsSync(join(checkout.git?.commonDir ?? "", "shallow"));
  if (isShallow && !(await commitAt(checkout, anchor.anchored_at))) return false;
  if (wasEditedElsewhere(anchor)) return true;
  return (await gitBytes(checkout, ["merge-base", "--is-ancestor", anchor.commit ?? "", "HEAD"])) === undefined;
}

/** Whether the note's branch has commits that HEAD lacks, or may have uncommitted edits in another worktree. */
export async function hasUnmergedWork({ branch, commit }: Anchor, { checkout }: WorkingTree): Promise<boolean> {
  const refs = [`refs/heads/${branch}`, `refs/remotes/origin/${branch}`];
  const rows = await gitList(checkout, ["for-each-ref", "--format=%(refname) %(objectname) %(worktreepath)", ...refs]);
  const [, tip = commit, worktree] = rows?.map((row) => row.split(" ")).find(([ref = ""]) => refs.includes(ref)) ?? [];
  if (!tip || (worktree && tip === commit)) return true;
  return (await gitBytes(checkout, ["merge-base", "--is-ancestor", tip, "HEAD"])) === undefined;
}

/**
 * Whether a claim that fails now held on this branch at the fork or since. If so, this branch broke it, and no missing
 * merge is to blame. Comparing content, and not ancestry, recognises a squash or a rebase.
 */
export async function onceHeldOnThisBranch(
  claim: Claim,
  now: Finding,
  anchor: Anchor,
  { checkout }: WorkingTree,
): Promise<boolean> {
  const base = anchor.commit ? (await gitList(checkout, ["merge-base", anchor.commit, "HEAD"]))?.[0] : undefined;
  // Git counts whole seconds, so a commit of the note's own second may have come after it.
  const fork = base ?? (await commitAt(checkout, anchor.anchored_at - 1000));
  const paths = claim.targets.map(({ path }) => path);
  const since =
    (await gitList(checkout, ["rev-list", "--reverse", fork ? `${fork}..HEAD` : "HEAD", "--", ...paths])) ?? [];
  for (const commit of new Set([fork, since.at(-1), ...since.slice(0, MOST_TRIED_COMMITS)])) {
    const tree = await treeAt(checkout, commit);
    const then = tree && (await judge(claim, tree, IGNORE_MOVES));
    // A target that is missing now, and only differed then, was removed on this branch.
    if (then?.status === "fresh" || (now.isMissing && then?.status === "stale")) return true;
  }
  return false;
}
