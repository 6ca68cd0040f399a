import type { AnchorContext, Mention } from "../anchor-context.ts";
import { citationsOf, nameOf } from "../citations/present.ts";
import type { Wording } from "../claim.ts";
import { type Claim, type KnownClaim, kindOf, mentionsIn } from "../kinds/all.ts";
import type { ClaimKind } from "../kinds/kind.ts";
import { MOST_TARGETS } from "../kinds/targets.ts";
import { placesOf } from "../lookup/resolve-path.ts";
import type { Tree } from "../tree.ts";

/** What one save may spend on anchoring. A note that needs more is never `fresh`. */
const LIMITS = { ms: 5000, mentions: 200 };

/** Whether a mention is to be anchored at all. */
export type MentionFilter = (kind: ClaimKind<KnownClaim>, mention: Mention) => boolean;

/** The claims that a wording makes and that are true of the tree. */
export async function readClaims(wording: Wording, tree: Tree, isWanted?: MentionFilter): Promise<Claim[]> {
  const isMap = wording.area !== undefined;
  const citations = isMap ? [] : citationsOf(wording);
  const [unread] = citations.splice(LIMITS.mentions);
  const note = { ...wording, citations };
  const claims: Claim[] = [];
  const places = await placesOf(citations, tree, wording.folder ?? ".");
  const context: AnchorContext = { tree, note, places, claims };

  for (const [kind, mention] of mentionsIn(note, "options")) {
    const claim = await kind.anchor(mention, context);
    if (claim) claims.push(claim);
  }
  if (isMap) return claims;
  const given = claims.length;

  let firstSkipped = unread && nameOf(unread);
  const deadline = performance.now() + LIMITS.ms;
  for (const [kind, mention] of mentionsIn(note, "text")) {
    if (isWanted?.(kind, mention) === false) continue;
    if (claims.length - given >= LIMITS.mentions || (kind.isSlow && performance.now() > deadline)) {
      if (!mention.isOptional) firstSkipped ??= mention.cited;
      continue;
    }
    const claim = await kind.anchor(mention, context);
    if (claim) claims.push(claim.targets.length > MOST_TARGETS ? { ...claim, targets: [] } : claim);
  }
  if (firstSkipped) claims.push(skipped(firstSkipped));
  const narrowed = await Promise.all(claims.map((claim) => kindOf(claim).narrowed?.(claim, context) ?? claim));
  const needed = narrowed.filter((claim, index) => !kindOf(claim).isRedundant?.(claim, narrowed.toSpliced(index, 1)));
  const implied = await Promise.all(needed.map((claim) => kindOf(claim).implied?.(claim, context) ?? []));
  return [...needed, ...implied.flat()];
}

/** What the claims that a wording may make would be called, judged by its text or by its options alone. */
export function namesMentioned(wording: Wording, source: "text" | "options", onlySure = false): Set<string> {
  const note = { ...wording, citations: source === "text" ? citationsOf(wording) : [] };
  return new Set(
    mentionsIn(note, source).flatMap(([, { cited, isOptional }]) => (onlySure && isOptional ? [] : cited)),
  );
}

/** A claim with no target is `unchecked`, whatever its kind. */
function skipped(cited: string): Claim {
  return { kind: "symbol", cited, targets: [] };
}
