import type { Store } from "../../../store/db/store.ts";
import type { Entry } from "../../../store/entries/entry.ts";
import { namesMentioned } from "../anchoring/read-claims.ts";
import { type Anchor, anchorOf } from "../anchors.ts";
import { judge } from "../judge.ts";
import type { Claim } from "../kinds/all.ts";
import { goesByAnchor } from "../notes.ts";
import type { WorkingTree } from "../tree.ts";
import { type Finding, hasFailed, overallVerdict, UNCHECKED, type Verdict } from "../verdict.ts";
import { doubtfulOrigin } from "./branches.ts";
import { quickCheckMessage } from "./messages.ts";
import { cachedVerdict } from "./verdict-cache.ts";

export interface ClaimFinding extends Finding {
  claim: Claim;
}

export interface QuickCheck {
  verdict: Verdict;
  /** The full check, with the parser and git, could say more. */
  isProvisional?: boolean;
}

/** A verdict from the cache, or else from the stats and hashes of files. It runs neither the parser nor git. */
export async function quickCheck(store: Store, entry: Entry, tree: WorkingTree, thorough = false): Promise<QuickCheck> {
  if (entry.kind === "chunk") return { verdict: await judgeChunk(entry, tree) };
  const anchor = goesByAnchor(entry) ? anchorOf(store, entry) : undefined;
  if (anchor?.claims.length === 0 && !anchor.isOutdated) return { verdict: UNCHECKED };
  const cached = thorough ? undefined : cachedVerdict(store, entry, anchor, tree);
  if (cached) return { verdict: cached };
  if (anchor) return quickCheckClaims(entry, anchor, tree);
  if (!goesByAnchor(entry)) return quickCheckMessage(store, entry, tree);
  return {
    verdict: UNCHECKED,
    isProvisional: tree.checkout.git && namesMentioned({ text: entry.text }, "text").size > 0,
  };
}

async function quickCheckClaims(entry: Entry, anchor: Anchor, tree: WorkingTree): Promise<QuickCheck> {
  const findings: ClaimFinding[] = [];
  for (const claim of anchor.claims) findings.push({ ...(await judge(claim, tree)), claim });
  const verdict = verdictOn(entry, findings);
  const origin = hasFailed(verdict) ? doubtfulOrigin(anchor, tree) : undefined;
  if (!origin)
    return { verdict, isProvisional: anchor.isOutdated || findings.some(({ isProvisional }) => isProvisional) };
  const reason = `${origin}: here ${verdict.reason}`;
  return { verdict: { status: "unchecked", reason }, isProvisional: true };
}

/** A note's verdict from those of its claims. A map that has lost only some files is stale, not contradicted. */
export function verdictOn({ kind }: Entry, findings: ClaimFinding[]): Verdict {
  const verdict = overallVerdict(findings);
  // An area is never contradicted, so a map that has a file left has two claims that are not.
  const standing = findings.filter(({ claim, status }) => status !== "contradicted" && claim.kind !== "unreadable");
  const isPartlyGone = kind === "map" && verdict.status === "contradicted" && standing.length > 1;
  return isPartlyGone ? { ...verdict, status: "stale" } : verdict;
}

async function judgeChunk({ source, text }: Entry, tree: WorkingTree): Promise<Verdict> {
  if (!source || !tree.has(source)) return { status: "contradicted", reason: `${source} is gone` };
  const bytes = await tree.read(source);
  if (!bytes) return { status: "unchecked", reason: `${source} cannot be compared` };
  if (bytes.includes(text) || holdsInOrder(bytes.toString(), text.split(/\[redacted [\w -]+\]/))) {
    return { status: "fresh", reason: "its file still holds this text" };
  }
  return { status: "stale", reason: `${source} changed since it was indexed` };
}

/** Whether the file has the pieces of a chunk in order. A chunk has LF line ends, and gaps where secrets were. */
function holdsInOrder(content: string, pieces: string[]): boolean {
  const text = content.replace(/\r\n?/g, "\n");
  let from = 0;
  return pieces.every((piece) => {
    const at = text.indexOf(piece, from);
    from = at + piece.length;
    return at >= 0;
  });
}
