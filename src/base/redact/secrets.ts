// The rules are our own because secretlint's cannot serve here: its only entry point is asynchronous, importing it
// takes longer than a whole hook may, and it has no rule for a plain `password = …`.

import { contentHash } from "../ids.ts";
import { ADDRESS_RULES } from "./address-rules.ts";
import { CALL_RULE } from "./call-rule.ts";
import { COMMAND_RULES } from "./command-rules.ts";
import { escapedStrings } from "./escapes.ts";
import { FILE_RULES } from "./file-rules.ts";
import { rulePicker } from "./hints.ts";
import { NAMED_RULE } from "./named-rule.ts";
import { PROSE_RULES } from "./prose-rules.ts";
import { type Secret, type SecretRule, textBefore } from "./rule.ts";
import { TABLE_RULES } from "./table-rules.ts";
import { PASSWORD_HASH_RULE, PRIVATE_KEY_RULE, TOKEN_RULE } from "./token-rules.ts";

export interface Redacted {
  text: string;
  /** The distinct kinds that were removed, such as `github-token`. */
  found: string[];
  /** The distinct secrets themselves, in plain text, for removing their repeats. Never store, log or print them. */
  values: string[];
}

// Rules that know a secret by its shape go first, so that `TOKEN=ghp_…` is reported under the more exact kind.
const rulesFor = rulePicker([
  PRIVATE_KEY_RULE,
  TOKEN_RULE,
  PASSWORD_HASH_RULE,
  ...ADDRESS_RULES,
  ...COMMAND_RULES,
  NAMED_RULE,
  CALL_RULE,
  ...TABLE_RULES,
  ...FILE_RULES,
  ...PROSE_RULES,
]);

/** A harmless match may hold a secret of its own. Searching only its end again keeps the whole scan linear. */
const RESCANNED_CHARACTERS = 200;

/**
 * The first pass finds every secret of the original text. Later ones find what a replacement exposed, and this limit
 * bounds their cost.
 */
const MAX_PASSES = 6;

/** Hashes of recent texts that hold no secret. A transcript repeats itself, and is scanned before it is read. */
const harmless = new Set<number>();
const MAX_HARMLESS = 50_000;

/** Replaces each secret with `[redacted KIND]` and keeps the text around it. Redacting twice changes nothing more. */
export function redactSecrets(given: string): Redacted {
  const hash = contentHash(given);
  if (harmless.has(hash)) return { text: given, found: [], values: [] };
  const redacted = redact(given, () => "");
  if (harmless.size >= MAX_HARMLESS) harmless.clear();
  if (redacted.found.length === 0) harmless.add(hash);
  return redacted;
}

/**
 * Each line keeps its number, so that some can be shown. Redacting those alone would miss a secret that is known by
 * another line, such as the first of a private key.
 */
export function redactedLines(given: string): string[] {
  return redact(given, (secret) => secret.replace(/[^\n]+/g, "")).text.split("\n");
}

function redact(given: string, keptOf: (secret: string) => string): Redacted {
  const found: string[] = [];
  const values: string[] = [];
  let text = given;
  // A replacement changes the context of the text around it, so repeat until a pass finds nothing.
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const secrets = secretsIn(text);
    if (secrets.length === 0) break;
    let result = "";
    let copied = 0;
    for (const { kind, start, end } of secrets) {
      result += `${text.slice(copied, start)}[redacted ${kind}]${keptOf(text.slice(start, end))}`;
      copied = end;
      found.push(kind);
      values.push(text.slice(start, end));
    }
    text = result + text.slice(copied);
  }
  return found.length === 0
    ? { text, found, values }
    : { text, found: [...new Set(found)], values: [...new Set(values)] };
}

/** In the order of the text, and none overlapping. */
function secretsIn(text: string): Secret[] {
  const plain: Secret[] = [];
  for (const rule of rulesFor(text)) collect(rule, text, plain);
  if (plain.length === 0 && !text.includes("\\")) return plain;
  const escaped = escapedStrings(text).flatMap(({ decoded, offsetOf }) =>
    secretsIn(decoded).map(({ kind, start, end }) => ({ kind, start: offsetOf(start), end: offsetOf(end) })),
  );
  // In the undecoded text a secret may seem to run on into an escape such as `\n`, so the decoded match wins.
  const endedByEscape = new Set(escaped.filter(({ end }) => text[end] === "\\").map(({ start }) => start));
  const secrets = [...plain.filter(({ start }) => !endedByEscape.has(start)), ...escaped];
  return joined(secrets.filter((secret) => !touchesMarker(text, secret)));
}

function collect({ pattern, judge }: SecretRule, text: string, secrets: Secret[]): void {
  for (let from = 0; ; ) {
    pattern.lastIndex = from;
    const match = pattern.exec(text);
    if (!match) return;
    from = Math.max(match.index + 1, pattern.lastIndex - RESCANNED_CHARACTERS);
    const judged = judge(match);
    // The word "password" in a marker says nothing about what follows it.
    if (!judged || isInMarker(text, match.index)) continue;
    for (const secret of [judged].flat()) {
      secrets.push(secret);
      from = Math.max(from, secret.end);
    }
  }
}

function isInMarker(text: string, index: number): boolean {
  return /\[redacted [\w-]*$/.test(textBefore(text, index, 40));
}

/** A marker is never redacted again, in whole or in part. */
function touchesMarker(text: string, { start, end }: Secret): boolean {
  return start === end || isInMarker(text, start) || text.slice(Math.max(start - 9, 0), end + 9).includes("[redacted ");
}

/** Secrets that overlap become one, of the kind that starts first. */
function joined(secrets: Secret[]): Secret[] {
  const apart: Secret[] = [];
  for (const secret of secrets.sort((a, b) => a.start - b.start)) {
    const last = apart.at(-1);
    if (last && secret.start < last.end) last.end = Math.max(last.end, secret.end);
    else apart.push(secret);
  }
  return apart;
}
