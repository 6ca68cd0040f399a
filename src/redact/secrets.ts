// The rules are our own because secretlint's cannot serve here: its only entry point is asynchronous, importing it
// takes longer than a whole hook may, and it has no rule for a plain `password = …`.
import { CONTEXT_RULES } from "./context-rules.ts";
import type { Secret, SecretRule } from "./rule.ts";
import { PRIVATE_KEY_RULE, TOKEN_RULE } from "./token-rules.ts";

export interface Redacted {
  text: string;
  /** The distinct kinds that were removed, such as `github-token`. */
  found: string[];
  /** The distinct secrets themselves, in plain text, for removing their repeats. Never store, log or print them. */
  values: string[];
}

// Rules that know a secret by its shape go first, so that `TOKEN=ghp_…` is reported under the more exact kind.
const RULES: SecretRule[] = [PRIVATE_KEY_RULE, TOKEN_RULE, ...CONTEXT_RULES];

/** A harmless value may hold a secret of its own. Searching only its end again keeps the whole scan linear. */
const RESCANNED_CHARACTERS = 200;

/** Replaces each secret with `[redacted KIND]` and keeps the text around it. Redacting twice changes nothing more. */
export function redactSecrets(text: string): Redacted {
  const removed: Secret[] = [];
  let current = text;
  // A replacement changes what its neighbours stand next to, so only a pass that finds nothing proves the text clean.
  for (let before = ""; before !== current; ) {
    before = current;
    for (const rule of RULES) current = applyRule(rule, current, removed);
  }
  return {
    text: current,
    found: [...new Set(removed.map(({ kind }) => kind))],
    values: [...new Set(removed.map(({ value }) => value))],
  };
}

function applyRule({ pattern, judge }: SecretRule, text: string, removed: Secret[]): string {
  let result = "";
  let copied = 0;
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const end = pattern.lastIndex;
    const secret = judge(match);
    if (secret) {
      const start = secret.start ?? match.index + match[0].lastIndexOf(secret.value);
      result += `${text.slice(copied, start)}[redacted ${secret.kind}]`;
      copied = start + secret.value.length;
      pattern.lastIndex = copied;
      removed.push(secret);
    } else {
      pattern.lastIndex = Math.max(match.index + 1, end - RESCANNED_CHARACTERS);
    }
  }
  return copied === 0 ? text : result + text.slice(copied);
}
