import { withoutFenced } from "../../base/fence.ts";
import { stripPrivate } from "../../base/redact/private.ts";
import { redactSecrets } from "../../base/redact/secrets.ts";
import { stripSpans } from "../../base/spans.ts";
import { mapStrings } from "./json.ts";

const REMINDER_TAGS = /<(\/?)(?:system-reminder|ide_opened_file|ide_selection|ide_diagnostics)>/g;

/** A longer turn is a pasted log or the like, and what was asked about it stands at one of its ends. */
const WHOLE_TURN_BYTES = 1024 * 1024;
/** Two ends fit the 256 KB of an entry. */
const END_BYTES = 127_000;
/** How far before the last end the redactor starts: more than the length of a private key. */
const LOOKBEHIND = 16_000;
/** How far past a clip the redactor looks, so that it recognises a secret which straddles the cut. */
const LOOKAHEAD = 512;
const LEFT_OUT = "[the middle of this message was left out]";
const SECRET_FIELD = /pass|pwd|secret|token|key|auth|credential/i;

/** Without what we or the client added to it. */
export function withoutInjected(text: string): string {
  return text.includes("<") ? stripSpans(withoutFenced(text), REMINDER_TAGS) : text;
}

function stripExcluded(text: string): string {
  // Injected text goes first: a stray `<private>` inside it must not swallow the words that follow.
  return stripPrivate(withoutInjected(text));
}

function clip(text: string, limit: number): string {
  return text.length > limit ? `${text.slice(0, limit).replace(/[\ud800-\udbff]$/, "")}…` : text;
}

/** Text that is safe to store: no private or injected spans, no secrets, and at most `limit` characters and a mark. */
export function clean(text: string, limit: number): string {
  return redactedStart(stripExcluded(text).trim(), limit);
}

function redactedStart(kept: string, limit: number): string {
  const window = limit + 2 * LOOKAHEAD;
  const start = redactSecrets(kept.slice(0, window)).text;
  // Redaction shortens text, which can pull the end of the window into view.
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
  // Both cuts may fall within a character, and the second within a secret that only its repeats give away.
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
