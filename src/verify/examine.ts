import type { Entry } from "../memory/entry.ts";
import { hasEntry } from "../memory/lookup.ts";
import type { Store } from "../store/store.ts";
import { anchorInHistory, meansFor } from "./anchor.ts";
import { foldersOfArea } from "./area.ts";
import { heldHere, isAhead, otherBranch } from "./branches.ts";
import { type Anchor, anchorOf, type Claim, writeAnchor } from "./claims.ts";
import { verdictOn } from "./glance.ts";
import { judge } from "./judge.ts";
import { absentPaths, judgeAbsent } from "./messages.ts";
import type { Parser } from "./parsing.ts";
import type { WorkingTree } from "./tree.ts";
import { type Finding, hasFailed, type Verdict } from "./verdict.ts";
import { keepVerdict, neighboursOf, type Reached, writeIfFree } from "./verdict-cache.ts";

export interface Examined {
  verdict: Verdict;
  /** A message has none. */
  anchor?: Anchor;
  findings: (Finding & { claim: Claim })[];
}

/** The full check of a note or a message, with the parser and git. What it learns is kept for later reads. */
export async function examine(store: Store, entry: Entry, tree: WorkingTree, parse: Parser): Promise<Examined> {
  const keep = (anchor: Anchor | undefined, reached: Reached): void =>
    writeIfFree(store, () => {
      // It may have been purged or confirmed meanwhile.
      if (!hasEntry(store, entry.id)) return;
      if (anchor && tree.head().commit && !anchorOf(store, entry)) writeAnchor(store, entry, anchor);
      keepVerdict(store, entry, anchor, tree, reached);
    });
  if (entry.kind === "message") {
    const { verdict, paths } = await judgeAbsent(absentPaths(entry, tree), tree);
    keep(undefined, { verdict, restsOn: paths, isWide: false });
    return { verdict, findings: [] };
  }

  const anchor = anchorOf(store, entry) ?? (await anchorInHistory(store, entry, tree.checkout, parse));
  const findings = await findingsOn(anchor, tree, parse);
  const unmergedBranch = findings.find((finding) => finding.unmergedBranch)?.unmergedBranch;
  let verdict = verdictOn(entry, findings);
  if (unmergedBranch && !hasFailed(verdict)) {
    const reason = `written on branch ${unmergedBranch}, which is not merged here`;
    verdict = { status: "unchecked", reason, unmergedBranch };
  }
  const restsOn = await Promise.all(findings.map((finding) => groundsOf(finding.claim, finding, tree)));
  const isWide = findings.some(({ claim, isMissing }) => isMissing || claim.kind === "area") || Boolean(unmergedBranch);
  keep(anchor, { verdict, restsOn: restsOn.flat(), isWide });
  return { verdict, anchor, findings };
}

async function findingsOn(anchor: Anchor, tree: WorkingTree, parse: Parser): Promise<Examined["findings"]> {
  const findings: Examined["findings"] = [];
  const branch = otherBranch(anchor, tree);
  let ahead: Promise<boolean> | undefined;
  for (const claim of anchor.claims) {
    const finding = await judge(claim, tree, meansFor(anchor, tree, parse));
    if (branch && hasFailed(finding)) ahead ??= isAhead(anchor, tree);
    const isExcused = hasFailed(finding) && (await ahead) && !(await heldHere(claim, finding, anchor, tree, parse));
    findings.push({ ...finding, claim, ...(isExcused && { status: "unchecked", unmergedBranch: branch }) });
  }
  return findings;
}

async function groundsOf(claim: Claim, { isMissing, movedTo }: Finding, tree: WorkingTree): Promise<string[]> {
  if (claim.kind === "area") return foldersOfArea(claim);
  const paths = [...claim.targets, ...(movedTo ? [movedTo] : [])].map(({ path }) => path);
  return isMissing ? [...paths, ...(await neighboursOf(tree, paths[0] ?? "."))] : paths;
}
