import type { Entry } from "../memory/entry.ts";
import { hasEntry } from "../memory/lookup.ts";
import type { Store } from "../store/store.ts";
import { anchorInHistory } from "./anchoring.ts";
import { type Anchor, anchorOf, type Claim, makesClaims, writeAnchor } from "./anchors.ts";
import { foldersOfArea } from "./area.ts";
import { heldHere, isAhead, otherBranch } from "./branches.ts";
import { verdictOn } from "./glance.ts";
import { judge } from "./judge.ts";
import { absentPaths, judgeAbsent } from "./messages.ts";
import { follower } from "./moves.ts";
import type { WorkingTree } from "./tree.ts";
import { type Finding, hasFailed, type Verdict } from "./verdict.ts";
import { keepVerdict, neighboursOf, type Reached, writeIfFree } from "./verdict-cache.ts";

/** The full check of an entry, with the parser and git. What it learns is kept for later reads. */
export async function examine(store: Store, entry: Entry, tree: WorkingTree): Promise<Verdict> {
  const keep = (anchor: Anchor | undefined, reached: Reached): void =>
    writeIfFree(store, () => {
      // It may have been purged or confirmed meanwhile.
      if (!hasEntry(store, entry.id)) return;
      if (anchor && tree.head().commit && !anchorOf(store, entry)) writeAnchor(store, entry, anchor);
      keepVerdict(store, entry, anchor, tree, reached);
    });
  if (!makesClaims(entry)) {
    const { verdict, paths } = await judgeAbsent(absentPaths(entry, tree), tree);
    keep(undefined, { verdict, restsOn: paths, isWide: false });
    return verdict;
  }

  const anchor = anchorOf(store, entry) ?? (await anchorInHistory(store, entry, tree.checkout));
  const findings = await findingsOn(anchor, tree);
  const unmergedBranch = findings.find((finding) => finding.unmergedBranch)?.unmergedBranch;
  let verdict = verdictOn(entry, findings);
  if (unmergedBranch && !hasFailed(verdict)) {
    verdict = unmerged(unmergedBranch);
  }
  const restsOn = await Promise.all(findings.map((finding) => groundsOf(finding.claim, finding, tree)));
  const isWide = findings.some(({ claim, isMissing }) => isMissing || claim.kind === "area") || Boolean(unmergedBranch);
  keep(anchor, { verdict, restsOn: restsOn.flat(), isWide });
  return verdict;
}

/** What became of each claim. One that fails only because its branch is not merged is excused. */
export async function findingsOn(anchor: Anchor, tree: WorkingTree): Promise<(Finding & { claim: Claim })[]> {
  const findings: (Finding & { claim: Claim })[] = [];
  const branch = otherBranch(anchor, tree);
  let ahead: Promise<boolean> | undefined;
  for (const claim of anchor.claims) {
    const finding = await judge(claim, tree, follower(anchor, tree));
    if (branch && hasFailed(finding)) ahead ??= isAhead(anchor, tree);
    const isExcused = hasFailed(finding) && (await ahead) && !(await heldHere(claim, finding, anchor, tree));
    findings.push({ ...finding, claim, ...(isExcused && branch && unmerged(branch)) });
  }
  return findings;
}

function unmerged(branch: string): Verdict {
  return {
    status: "unchecked",
    reason: `written on branch ${branch}, which is not merged here`,
    unmergedBranch: branch,
  };
}

async function groundsOf(claim: Claim, { isMissing, movedTo }: Finding, tree: WorkingTree): Promise<string[]> {
  if (claim.kind === "area") return foldersOfArea(claim);
  const paths = [...claim.targets, ...(movedTo ? [movedTo] : [])].map(({ path }) => path);
  return isMissing ? [...paths, ...(await neighboursOf(tree, paths[0] ?? "."))] : paths;
}
