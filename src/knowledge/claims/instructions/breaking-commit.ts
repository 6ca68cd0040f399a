import type { Checkout } from "../../../store/projects/checkout.ts";
import type { ClaimFinding } from "../checking/quick-check.ts";
import { gitList } from "../git.ts";
import { IGNORE_MOVES, judge } from "../judge.ts";
import { treeAt } from "../lookup/commit-tree.ts";
import type { BreakingCommit } from "./finding.ts";

// By default git leaves out a branch on which a file was both added and deleted.
const HISTORY = ["--ancestry-path", "--simplify-merges", "--topo-order", "--reverse"];

/**
 * The commit since `origin` with which a claim came to fail as it does now, found by bisection. Nothing if it fails only
 * for an edit that is not committed.
 */
export async function breakingCommit(
  { claim, status, isMissing }: ClaimFinding,
  origin: string,
  checkout: Checkout,
): Promise<BreakingCommit | undefined> {
  const failsAt = async (commit: string | undefined): Promise<boolean> => {
    const tree = await treeAt(checkout, commit);
    const then = tree && (await judge(claim, tree, IGNORE_MOVES));
    return then?.status === "contradicted" || (!isMissing && then?.status === status);
  };
  // What left its file for another may have been removed by any later commit.
  for (const paths of [claim.targets.map(({ path }) => path), []]) {
    const commits = await commitsSince(origin, paths, checkout);
    let [low, high] = [0, commits.length];
    // The last goes first, since it is mostly the one: nothing touches a file after its deletion.
    for (let tries = 0; low < high; tries++) {
      const middle = tries < 2 ? high - 1 : (low + high) >> 1;
      if (await failsAt(commits[middle]?.commit)) high = middle;
      else low = middle + 1;
    }
    if (commits[high]) return commits[high];
  }
  return undefined;
}

async function commitsSince(origin: string, paths: string[], checkout: Checkout): Promise<BreakingCommit[]> {
  const options = [...HISTORY, "--no-commit-header", "--format=%H %cs %s"];
  const rows = (await gitList(checkout, ["rev-list", ...options, `${origin}..HEAD`, "--", ...paths])) ?? [];
  return rows.map((row) => {
    const [commit = "", date = "", ...subject] = row.split(" ");
    return { commit, date, subject: subject.join(" ") };
  });
}
