import type { Mention, Note } from "../anchor-context.ts";
import type { BaseClaim, Target } from "../claim.ts";
import { absence } from "./absence.ts";
import { area } from "./area.ts";
import { dependency } from "./dependency.ts";
import { file } from "./file.ts";
import type { ClaimChecks, ClaimKind } from "./kind.ts";
import { lines } from "./lines.ts";
import { path } from "./path.ts";
import { symbol } from "./symbol.ts";
import { task } from "./task.ts";
import { type UnreadableClaim, unreadable } from "./unreadable.ts";
import { version } from "./version.ts";

/** Every kind of claim, in the order in which a note's claims are anchored. Each uses what those before it found. */
const KINDS = {
  file,
  area,
  symbol,
  version,
  task,
  path,
  dependency,
  lines,
  absence,
};

export type KindName = keyof typeof KINDS;
export type ClaimOf<Name extends KindName> = NonNullable<Awaited<ReturnType<(typeof KINDS)[Name]["anchor"]>>>;
export type KnownClaim = ClaimOf<KindName>;
export type Claim = KnownClaim | UnreadableClaim;

// The compiler checks that each module is a whole kind, and is listed under the `kind` that its claims have.
export const CLAIM_KINDS: Record<KindName, ClaimKind<KnownClaim>> = KINDS satisfies {
  [Name in KindName]: ClaimKind<ClaimOf<Name> & BaseClaim & { kind: Name }>;
};

export function isKnownKind(name: unknown): name is KindName {
  return typeof name === "string" && Object.hasOwn(CLAIM_KINDS, name);
}

export function kindOf({ kind }: Claim): ClaimChecks<Claim> {
  return kind === "unreadable" ? unreadable : CLAIM_KINDS[kind];
}

/** What a note may be claiming in its text, or in its options, with the kind that found each. */
export function mentionsIn(note: Note, source: "text" | "options"): [ClaimKind<KnownClaim>, Mention][] {
  return Object.values(CLAIM_KINDS)
    .filter((kind) => kind.source === source)
    .flatMap((kind) => kind.find(note).map((mention): [ClaimKind<KnownClaim>, Mention] => [kind, mention]));
}

export function describeClaim(claim: Claim): string {
  return kindOf(claim).describe(claim);
}

export function citedCode(claim: Claim): Target[] {
  return kindOf(claim).citedCode?.(claim) ?? claim.targets;
}

/** True of a claim that was stored as unreadable before an upgrade, and that can now be validated and judged. */
export function hasBecomeReadable(claim: Claim): boolean {
  return claim.kind === "unreadable" && claim.malformedAt === undefined && isKnownKind(claim.claimedKind);
}
