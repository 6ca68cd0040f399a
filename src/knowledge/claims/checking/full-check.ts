import type { Store } from "../../../store/db/store.ts";
import type { Entry } from "../../../store/entries/entry.ts";
import { hasEntry } from "../../../store/entries/lookup.ts";
import { anchorFor } from "../anchoring/anchor-note.ts";
import { moveFinder } from "../anchoring/moves.ts";
import { storeReread } from "../anchoring/reread.ts";
import { type Anchor, anchorOf, writeAnchor } from "../anchors.ts";
import { judge } from "../judge.ts";
import { hasBecomeReadable, kindOf } from "../kinds/all.ts";
import { goesByAnchor } from "../notes.ts";
import type { WorkingTree } from "../tree.ts";
import { hasFailed, type Verdict, verdictOnError } from "../verdict.ts";
import { hasUnmergedWork, isUnpulled, onceHeldOnThisBranch, otherBranch } from "./branches.ts";
import { examineMessage } from "./messages.ts";
import { type ClaimFinding, verdictOn } from "./quick-check.ts";
import { type CheckResult, cacheVerdict, neighboursOf, writeIfFree } from "./verdict-cache.ts";

export interface ExamineRequest {
  entries: Entry[];
  /** Whether verdicts and anchors may be stored for later reads. */
  mayKeep: boolean;
  /** No further entry is begun after this long. */
  timeoutMs: number;
}

/** The full check, with the parser and git. Gives each entry's `seq` and verdict. */
export async function examineAll(
  store: Store,
  tree: WorkingTree,
  request: ExamineRequest,
): Promise<[number, Verdict][]> {
  const until = performance.now() + request.timeoutMs;
  const verdicts: [number, Verdict][] = [];
  for (const entry of request.entries) {
    if (performance.now() > until) break;
    try {
      const anchor = goesByAnchor(entry) ? await anchorFor(store, entry, tree.checkout) : undefined;
      const result = anchor ? await examineNote(entry, anchor, tree) : await examineMessage(store, entry, tree);
      if (request.mayKeep) writeIfFree(store, () => storeResult(store, entry, anchor, tree, result));
      verdicts.push([entry.seq, result.verdict]);
    } catch (error) {
      verdicts.push([entry.seq, verdictOnError(error)]);
    }
  }
  return verdicts;
}

function storeResult(
  store: Store,
  entry: Entry,
  anchor: Anchor | undefined,
  tree: WorkingTree,
  result: CheckResult,
): void {
  // The entry may have been purged or confirmed during the check.
  if (!hasEntry(store, entry.id)) return;
  const stored = anchor && anchorOf(store, entry);
  const wasRevalidated = stored?.anchored_at === anchor?.anchored_at && stored?.claims.some(hasBecomeReadable);
  if (anchor && (stored ? wasRevalidated : tree.head().commit)) writeAnchor(store, entry, anchor);
  else if (anchor) storeReread(store, entry, anchor);
  cacheVerdict(store, entry, anchor, tree, result);
}

async function examineNote(entry: Entry, anchor: Anchor, tree: WorkingTree): Promise<CheckResult> {
  const findings = await findingsOn(anchor, tree);
  const branch = findings.find(({ unmergedBranch }) => unmergedBranch)?.unmergedBranch;
  const verdict = verdictOn(entry, findings);
  const files = await Promise.all(findings.map((finding) => pathsBehind(finding, tree)));
  return {
    verdict: branch && !hasFailed(verdict) ? unmerged(branch) : verdict,
    restsOn: files.flat(),
    restsOnWholeTree:
      Boolean(branch) || findings.some(({ claim, isMissing }) => isMissing || kindOf(claim).watchedFolders),
  };
}

/** The full check of each claim. One that fails only because its code is not merged or pulled is `unchecked`. */
export async function findingsOn(anchor: Anchor, tree: WorkingTree): Promise<ClaimFinding[]> {
  const findings: ClaimFinding[] = [];
  const branch = otherBranch(anchor, tree);
  let isAhead: Promise<boolean> | undefined;
  for (const claim of anchor.claims) {
    const finding = await judge(claim, tree, moveFinder(anchor, tree));
    if (hasFailed(finding)) isAhead ??= branch ? hasUnmergedWork(anchor, tree) : isUnpulled(anchor, tree);
    const isExcused =
      hasFailed(finding) && (await isAhead) && !(await onceHeldOnThisBranch(claim, finding, anchor, tree));
    findings.push({ ...finding, claim, ...(isExcused && (branch ? unmerged(branch) : UNPULLED)) });
  }
  return findings;
}

const UNPULLED: Verdict = {
  status: "unchecked",
  reason: "written on code that is not pulled here yet",
  isNotHere: true,
};

function unmerged(branch: string): Verdict {
  return {
    status: "unchecked",
    reason: `written on branch ${branch}, which is not merged here`,
    unmergedBranch: branch,
  };
}

/** The files and folders whose change could change the finding. */
async function pathsBehind({ claim, isMissing, movedTo }: ClaimFinding, tree: WorkingTree): Promise<string[]> {
  const paths = [...claim.targets, ...(movedTo ? [movedTo] : [])].map(({ path }) => path);
  const nearby = isMissing ? await neighboursOf(tree, paths[0] ?? ".") : [];
  return [...paths, ...nearby, ...(kindOf(claim).watchedFolders?.(claim) ?? [])];
}
