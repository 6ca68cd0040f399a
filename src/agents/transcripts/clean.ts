import { withoutFenced } from "../../base/fence.ts";
import { stripPrivate } from "../../base/redact/private.ts";
import { redactSecrets } from "../../base/redact/secrets.ts";
import { stripSpans } from "../../base/spans.ts";
import { mapStrings } from "./json.ts";

const REMINDER_TAGS = /<(\/?)(?:system-reminder|ide_opened_file|ide_selection|ide_diagnostics)>/g;

/** A longer turn loses its middle. It is usually a pasted log, with the question at its start or its end. */
const WHOLE_TURN_BYTES = 1024 * 1024;
/** How much is kept of each end of such a turn. Both together fit an entry's limit of 256 KB. */
const END_BYTES = 127_000;
/**
 * How far before the kept tail the redactor starts, so that it sees the whole of a private key that straddles the cut.
 */
const LOOKBEHIND = 16_000;
/** How far past a clip the redactor looks, so that it recognises a secret which straddles the cut. */
const LOOKAHEAD = 512;
const LEFT_OUT = "[the middle of this message was left out]";
const SECRET_FIELD = /pass|pwd|secret|token|key|auth|credential/i;

/** Removes the text that Moorline or the client injected. */
export function withoutInjected(text: string): string {
  return stripSpans(withoutFenced(text), REMINDER_TAGS);
}

function stripExcluded(text: string): string {
  // Injected text goes first: a stray `<private>` inside it must not swallow the words that follow.
  return stripPrivate(withoutInjected(text));
}

function clip(text: string, limit: number): string {
  return text.length > limit ? `${text.slice(0, limit).replace(/[\ud800-\udbff]$/, "")}…` : text;
}

/** Text that is safe to store: no private or injected spans, no secrets, and clipped to `limit` characters. */
export function clean(text: string, limit: number): string {
  return redactedStart(stripExcluded(text).trim(), limit);
}

function redactedStart(kept: string, limit: number): string {
  const window = limit + 2 * LOOKAHEAD;
  const start = redactSecrets(kept.slice(0, window)).text;
  // Redaction shortens text, so the window's end, with half a secret, could fall within the limit. Then redact it all.
  const isEnough = kept.length <= window || start.length >= limit + LOOKAHEAD;
  return clip(isEnough ? start : redactSecrets(kept).text, limit);
}

/** Like `clean`, but a turn that is too long loses its middle. */
export function cleanTurn(text: string): string {
  const kept = stripExcluded(text).trim();
  if (Buffer.byteLength(kept) <= WHOLE_TURN_BYTES) return redactSecrets(kept).text;
  const head = Buffer.from(redactedStart(kept, END_BYTES)).subarray(0, END_BYTES);
  const last = Buffer.from(redactSecrets(kept.slice(-END_BYTES - LOOKBEHIND)).text);
  const tail = last.subarray(Math.max(LOOKBEHIND, last.length - END_BYTES));
  // Drop any half character at either cut. Also drop the tail's first word: it may be part of a secret that no
  // redaction rule matches, and a part would not be recognised as a repeat of it.
  return `${head.toString().replace(/[\ufffd…]+$/, "")}…\n${LEFT_OUT}\n${tail.toString().replace(/^\ufffd*[!-~]{0,200}/, "")}`;
}

/** Cleans each decoded string of a JSON value, so that the result is still valid JSON. */
export function cleanValue(value: unknown, limit: number): unknown {
  return mapStrings(value, (text, field) => {
    const cleaned = clean(text, limit);
    const kind = secretKindOfField(field, cleaned);
    return kind ? `[redacted ${kind}]` : cleaned;
  });
}

/** In `{"password": "…"}` only the field's name gives the secret away. */
export function secretKindOfField(field: string, text: string): string | undefined {
  return SECRET_FIELD.test(field) ? redactSecrets(`${field}: ${JSON.stringify(text)}`).found[0] : undefined;
}
