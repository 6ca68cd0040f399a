import { withoutFenced } from "../../base/fence.ts";
import { stripSpans } from "../../base/spans.ts";
import { stripPrivate } from "../../redact/private.ts";
import { redactSecrets } from "../../redact/secrets.ts";
import { isRecord } from "./json.ts";

const REMINDER_TAGS = /<(\/?)(?:system-reminder|ide_opened_file|ide_selection|ide_diagnostics)>/g;

/** With its clipping mark, a turn fits the 256 KB of an entry. */
const TURN_BYTES = 255_000;
/** How far past a clip the redactor looks, so that it recognises a secret which straddles the cut. */
const LOOKAHEAD = 512;
const MAX_DEPTH = 32;
const SECRET_FIELD = /pass|pwd|secret|token|key|auth|credential/i;

function stripExcluded(text: string): string {
  if (!text.includes("<")) return text;
  // Injected text goes first: a stray `<private>` inside it must not swallow the words that follow.
  return stripPrivate(stripSpans(withoutFenced(text), REMINDER_TAGS, "nothing"));
}

function clip(text: string, limit: number): string {
  return text.length > limit ? `${text.slice(0, limit).replace(/[\ud800-\udbff]$/, "")}…` : text;
}

/** Text that is safe to store: no private or injected spans, no secrets, and at most `limit` characters and a mark. */
export function clean(text: string, limit: number): string {
  const kept = stripExcluded(text).trim();
  const window = limit + 2 * LOOKAHEAD;
  const start = redactSecrets(kept.slice(0, window)).text;
  // Redaction shortens text, which can pull the end of the window into view.
  const isEnough = kept.length <= window || start.length >= limit + LOOKAHEAD;
  return clip(isEnough ? start : redactSecrets(kept).text, limit);
}

export function cleanTurn(text: string): string {
  const cleaned = clean(text, TURN_BYTES);
  if (Buffer.byteLength(cleaned) <= TURN_BYTES) return cleaned;
  return clip(cleaned, new TextEncoder().encodeInto(cleaned, new Uint8Array(TURN_BYTES)).read);
}

/** Cleans each decoded string of a JSON value, so that the result is still valid JSON. */
export function cleanValue(value: unknown, limit: number, field = "", depth = 0): unknown {
  if (typeof value === "string") return cleanField(field, clean(value, limit));
  if (depth > MAX_DEPTH) return null;
  if (Array.isArray(value)) return value.map((item) => cleanValue(item, limit, field, depth + 1));
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [
      /^[a-z_]*$/.test(key) ? key : clean(key, limit),
      cleanValue(item, limit, key, depth + 1),
    ]),
  );
}

/** In `{"password": "…"}` only the field's name gives the secret away. */
function cleanField(field: string, text: string): string {
  if (!SECRET_FIELD.test(field)) return text;
  const [kind] = redactSecrets(`${field}: ${JSON.stringify(text)}`).found;
  return kind ? `[redacted ${kind}]` : text;
}
