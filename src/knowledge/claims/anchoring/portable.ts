// Anchors as they are written in an export, a shared note or a sync. This file loads zod, so hooks must not import it.
import { z } from "zod";
import { UserError } from "../../../base/errors.ts";
import type { Store } from "../../../store/db/store.ts";
import type { Entry } from "../../../store/entries/entry.ts";
import { type Anchor, anchorOf } from "../anchors.ts";
import { PLAIN_VALUE } from "../claim.ts";
import { CLAIM_KINDS, type Claim, isKnownKind, type KindName, type KnownClaim } from "../kinds/all.ts";
import type { SchemaParts } from "../kinds/kind.ts";
import { fieldsOf } from "../kinds/unreadable.ts";
import { staysInside } from "../tree.ts";
import { boundedUnreadable, publishableUnreadable } from "./unreadable-limits.ts";

const MOST = { claims: 2000, targets: 500, chars: 1024 };

const TEXT = z.string().min(1).max(MOST.chars);
const DIGEST = z.string().regex(/^[0-9a-f]{1,64}$/);
const TARGET = z.object({
  path: TEXT.refine(staysInside),
  hash: z.int().min(0).optional(),
  sketch: z.array(z.int().min(0)).max(64).optional(),
  symbol: TEXT.optional(),
  form: DIGEST.optional(),
  logic: DIGEST.optional(),
  value: z.string().regex(PLAIN_VALUE).optional(),
  isUncommitted: z.boolean().optional(),
});
const BASE_CLAIM = z.object({
  kind: TEXT,
  cited: TEXT,
  targets: z.array(TARGET).max(MOST.targets),
  invented: z.boolean().optional(),
});
const SCHEMA_PARTS: SchemaParts = {
  z: { array: z.array, boolean: z.boolean, enum: z.enum, int: z.int, object: z.object, string: z.string },
  text: TEXT,
};
const WRITTEN_ANCHOR = z.object({
  branch: TEXT.regex(/^[^\s\p{Cc}~^:?*[\\]+$/u, "must be a branch's name").nullable(),
  commit: z
    .string()
    .regex(/^[0-9a-f]{7,64}$/, "must be a commit's id in hex")
    .nullable(),
  anchored_at: z.int().min(0).max(8.64e15),
  claims: z.preprocess((given) => [given ?? []].flat(), z.array(z.unknown()).max(MOST.claims)),
});

/** An anchor from outside. A claim that cannot be read does not fail it, but becomes an `UnreadableClaim`. */
export const PORTABLE_ANCHOR: z.ZodType<Anchor> = WRITTEN_ANCHOR.extend({
  claims: WRITTEN_ANCHOR.shape.claims.transform((claims) => claims.map(parseClaim)),
});

/** Unknown keys are dropped. */
export function parseAnchor(given: unknown): Anchor {
  const { success, data, error } = PORTABLE_ANCHOR.safeParse(given);
  if (success) return data;
  const [{ path = [], message = "" } = {}] = error.issues;
  throw new UserError(`Its ${["anchor", ...path].join(".")} is not valid: ${message}. Mend it, or remove the anchor.`);
}

const schemas = new Map<KindName, z.ZodType>();

function parseClaim(given: unknown): Claim {
  const { kind } = fieldsOf(given);
  if (!isKnownKind(kind)) return boundedUnreadable(given, typeof kind === "string" ? undefined : "kind");
  const schema = schemas.getOrInsertComputed(kind, () => BASE_CLAIM.extend(CLAIM_KINDS[kind].schema(SCHEMA_PARTS)));
  const { data, error } = schema.safeParse(given);
  // The type of `ClaimKind.schema` makes each kind list all of its own fields, so what passes is a whole claim.
  return error ? boundedUnreadable(given, error.issues[0]?.path.join(".") || "fields") : (data as KnownClaim);
}

/** Validates each claim again, which reads those that an earlier version could not, and puts all keys in one order. */
export function revalidated(anchor: Anchor): Anchor {
  return { ...anchor, claims: writtenClaims(anchor).map(parseClaim) };
}

/** The anchor of the entry's present text, as it may leave this machine. Nothing if it has no claims. */
export function exportAnchor(store: Store, entry: Entry): Anchor | undefined {
  const anchor = anchorOf(store, entry);
  return anchor?.claims.length ? publishableAnchor(anchor) : undefined;
}

export function publishableAnchor({ isOutdated: _, ...anchor }: Anchor): Anchor {
  const claims = revalidated(anchor).claims.map((claim) =>
    claim.kind === "unreadable" ? publishableUnreadable(claim) : CLAIM_KINDS[claim.kind].publish(claim),
  );
  return { ...anchor, claims };
}

/** The claims as a file has them, where one that cannot be read here is its original again. */
export function writtenClaims({ claims }: Anchor): unknown[] {
  return claims.map((claim) => (claim.kind === "unreadable" ? JSON.parse(claim.json) : claim));
}

/** The anchor as an export or a sync has it. Nothing if a reader would refuse it. */
export function writtenAnchor(anchor: Anchor): object | undefined {
  return WRITTEN_ANCHOR.safeParse({ ...anchor, claims: writtenClaims(anchor) }).data;
}
