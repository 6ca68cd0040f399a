import { z } from "zod";
import { UserError } from "../../../base/errors.ts";
import type { Store } from "../../../store/db/store.ts";
import type { Entry } from "../../../store/entries/entry.ts";
import { skipReasonByName } from "../../code/file-rules.ts";
import { type Anchor, anchorOf, type Target } from "../anchors.ts";
import { staysInside } from "../tree.ts";

// Anchors as they travel in an export, a shared note or a sync. Hooks read anchors.ts, which loads no zod.

const MOST = { claims: 2000, targets: 500, known: 100_000, chars: 1024 };

const TEXT = z.string().min(1).max(MOST.chars);
const PATH = TEXT.refine(staysInside, "must be a path inside the project");
const TARGET = z.object({
  path: PATH,
  hash: z.int().min(0).optional(),
  sketch: z.array(z.int().min(0)).max(64).optional(),
  symbol: TEXT.optional(),
  form: z
    .string()
    .regex(/^[0-9a-f]{1,64}$/)
    .optional(),
});
const CITED = { cited: TEXT, targets: z.array(TARGET).max(MOST.targets), invented: z.boolean().optional() };
const KNOWN = TEXT.refine((path) => staysInside(path.replace(/\/$/, "")), "must be a path inside the project");

export const PORTABLE_ANCHOR: z.ZodType<Anchor> = z.object({
  branch: TEXT.regex(/^[^\s\p{Cc}~^:?*[\\]+$/u, "must be a branch's name").nullable(),
  commit: z
    .string()
    .regex(/^[0-9a-f]{7,64}$/, "must be a commit's id in hex")
    .nullable(),
  anchored_at: z.int().min(0).max(8.64e15),
  claims: z
    .array(
      z.discriminatedUnion("kind", [
        z.object({ kind: z.enum(["path", "file", "symbol"]), ...CITED }),
        z.object({ kind: z.literal("version"), ...CITED, name: TEXT, version: TEXT, atLeast: z.boolean().optional() }),
        z.object({ kind: z.literal("area"), ...CITED, known: z.array(KNOWN).max(MOST.known) }),
      ]),
    )
    .max(MOST.claims),
});

/** The anchor of the entry's present text, as plain JSON. Nothing if it has no claims. */
export function exportAnchor(store: Store, entry: Entry): Anchor | undefined {
  const anchor = anchorOf(store, entry);
  return anchor?.claims.length ? publishableAnchor(anchor) : undefined;
}

export function publishableAnchor(anchor: Anchor): Anchor {
  return { ...anchor, claims: anchor.claims.map((claim) => ({ ...claim, targets: claim.targets.map(publishable) })) };
}

/** A short secret could be guessed from its file's hash. */
function publishable(target: Target): Target {
  return skipReasonByName(target.path) === "secret" ? { path: target.path } : target;
}

/** Checks an anchor from outside. Unknown keys are dropped. */
export function parseAnchor(given: unknown): Anchor {
  const { success, data, error } = PORTABLE_ANCHOR.safeParse(given);
  if (success) return data;
  const [{ path = [], message = "" } = {}] = error.issues;
  throw new UserError(`Its ${["anchor", ...path].join(".")} is not valid: ${message}. Mend it, or remove the anchor.`);
}
