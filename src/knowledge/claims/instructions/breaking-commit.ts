import type { Checkout } from "../../../store/projects/checkout.ts";
import type { ClaimFinding } from "../checking/quick-check.ts";
import { gitList } from "../git.ts";
import { IGNORE_MOVES, judge } from "../judge.ts";
import { treeAt } from "../lookup/commit-tree.ts";
import type { BreakingCommit } from "./finding.ts";

/**
 * The commit since `origin` with which a claim came to fail as it does now, by bisecting those that touched its files.
 * Nothing if it fails only for an edit that is not committed.
 */
export async function breakingCommit(
  { claim, status, isMissing }: ClaimFinding,
  origin: string,
  checkout: Checkout,
): Promise<BreakingCommit | undefined> {
  const paths = claim.targets.map(({ path }) => path);
  // By default git leaves out a branch on which a file was both added and deleted.
  const history = ["--ancestry-path", "--simplify-merges", "--topo-order", "--reverse"];
  const options = [...history, "--no-commit-header", "--format=%H %cs %s"];
  const rows = (await gitList(checkout, ["rev-list", ...options, `${origin}..HEAD`, "--", ...paths])) ?? [];
  const commits = rows.map((row) => {
    const [commit = "", date = "", ...subject] = row.split(" ");
    return { commit, date, subject: subject.join(" ") };
  });
  let [low, high] = [0, commits.length];
  // The last goes first, since it is mostly the one: nothing touches a file after its deletion.
  for (let tries = 0; low < high; tries++) {
    const middle = tries < 2 ? high - 1 : (low + high) >> 1;
    const tree = await treeAt(checkout, commits[middle]?.commit);
    const then = tree && (await judge(claim, tree, IGNORE_MOVES));
    if (then?.status === "contradicted" || (!isMissing && then?.status === status)) high = middle;
    else low = middle + 1;
  }
  return commits[high];
}
