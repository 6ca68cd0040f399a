// No schema limits a claim that cannot be read, so it is limited and redacted here before it is stored or passed on.
import { MAX_ENTRY_BYTES } from "../../../base/limits.ts";
import { redactSecrets } from "../../../base/redact/secrets.ts";
import { isSecretFile } from "../kinds/targets.ts";
import { fieldsOf, type UnreadableClaim, unreadableClaim } from "../kinds/unreadable.ts";

const MOST_DEPTH = 16;

/** Of a claim that is too large or too deeply nested, only the kind is kept. */
export function boundedUnreadable(given: unknown, malformedAt?: string): UnreadableClaim {
  const fits = isWithinDepth(given, MOST_DEPTH) && Buffer.byteLength(JSON.stringify(given ?? null)) <= MAX_ENTRY_BYTES;
  if (fits) return unreadableClaim(redacted(given), malformedAt);
  const { kind } = fieldsOf(given);
  const { claimedKind = "unknown" } = unreadableClaim({ kind: typeof kind === "string" ? kind : undefined });
  return unreadableClaim(redacted({ kind: claimedKind }), malformedAt);
}

/**
 * A published claim has only the path of a secret file. One that has more comes straight from a newer version's store,
 * and any of its own fields may hold the secret, so those are left out too.
 */
export function publishableUnreadable(claim: UnreadableClaim): UnreadableClaim {
  const { kind, cited, targets } = fieldsOf(JSON.parse(claim.json));
  const all = Array.isArray(targets) ? targets.map(fieldsOf) : [];
  const revealsSecret = ({ path, ...rest }: Record<string, unknown>): boolean =>
    typeof path === "string" && isSecretFile(path) && Object.keys(rest).length > 0;
  if (!all.some(revealsSecret)) return claim;
  return unreadableClaim({ kind, cited, targets: all.map(({ path }) => ({ path })) }, claim.malformedAt);
}

function isWithinDepth(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return true;
  return depth > 0 && Object.values(value).every((inner) => isWithinDepth(inner, depth - 1));
}

function redacted(value: unknown): unknown {
  if (typeof value === "string") return redactSecrets(value).text;
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(redacted);
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [redactSecrets(key).text, redacted(inner)]));
}
