import type { BaseClaim } from "../claim.ts";
import type { ClaimChecks } from "./kind.ts";

/** The only part of an unreadable claim that is ever shown is its kind, and only if that is one short word. */
const PLAIN_KIND = /^[A-Za-z][\w-]{0,23}$/;

/**
 * Stands in for a claim that is malformed, or of a kind that only a newer Moorline knows. It keeps the note from being
 * `fresh`. The original stays inside it as text, so that no version takes what was never validated for a real claim.
 */
export interface UnreadableClaim extends BaseClaim {
  kind: "unreadable";
  /** The original, which exports, shared notes and sync write in its place. It is untrusted: never show it. */
  json: string;
  claimedKind?: string;
  /** The first field that is not valid. Missing if the kind was unknown. */
  malformedAt?: string;
}

export const unreadable: ClaimChecks<UnreadableClaim> = {
  judge: async (claim) => ({ status: "unchecked", reason: whyUnreadable(claim) }),
  describe: ({ cited }) => cited,
  warning: (claim) => `The note stays unchecked: ${whyUnreadable(claim)}.`,
};

export function unreadableClaim(original: unknown, malformedAt?: string): UnreadableClaim {
  const { kind } = fieldsOf(original);
  return {
    kind: "unreadable",
    cited: "a claim that cannot be read",
    targets: [],
    json: JSON.stringify(original ?? null),
    claimedKind: typeof kind === "string" && PLAIN_KIND.test(kind) ? kind : undefined,
    malformedAt,
  };
}

function whyUnreadable({ claimedKind, malformedAt }: UnreadableClaim): string {
  const claim = claimedKind ? `its "${claimedKind}" claim` : "one of its claims";
  return malformedAt
    ? `${claim} has no valid ${malformedAt}, so run \`moorline confirm\` on the note if it still holds`
    : `${claim} is of a kind that this version does not know, so run \`moorline upgrade\``;
}

/** The fields of a value that may not be an object. */
export function fieldsOf(value: unknown): Record<string, unknown> {
  return typeof value === "object" ? { ...value } : {};
}
