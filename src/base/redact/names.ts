// What the name of a setting, a variable or a column says about its value.
import type { Value } from "./read-value.ts";
import { type Evidence, isGenerated, isKey, isPassword, looksMadeUp } from "./values.ts";

/** `pass` is a password only sometimes, and `token` a key only sometimes: compilers and parsers have them too. */
export type Meaning = "password" | "maybe-password" | "key" | "maybe-key";

const PASSWORD =
  /(?:pass_?(?:words?|wd|phrase|code)|(?:store|key|require|ssh|db)pass|(?:bind|root|db)pwd?|masterauth|authtok|(?:^|_)psk)$/;
const SHORT_PASSWORD = /(?:(?<!by|com|sur|tres|over|under|sub|multi|pre)pass|(?:^|_)pwd?)$/;
const ACCOUNT =
  /(?:^|_)(?:db|database|sql|mysql|pg|postgres|mongo|redis|rabbitmq|mq|smtp|imap|e?mail|s?ftp|ssh|ldap|proxy|admin|root|user|login|auth|wifi|vpn|become|sudo|keystore|registry|docker)_/;
const NOT_A_PASSWORD =
  /(?:^|_)(?:first|second|third|last|next|final|single|multi|one|two|render|shadow|compiler?|lint|llvm|opt|tests?|checks?|must|should|all|low|high|band|proxy|fastcgi|uwsgi|grpc|old|current)_?pass$/;
const KEY =
  /(?:api|access|secret|private|auth|account|signing|encryption|master|licen[cs]e|subscription|client|service|app|admin|shared|session|hmac|jwt|role|functions|consumer|write|deploy|stream)_?key$|secret$|_salt$|pepper$|(?:api|access|auth|refresh|bot|bearer|session|private|security)_?token$/;
const MAYBE_KEY = /(?:token|credentials?|creds|(?:^|_)auth|_pat)$/;
const NOT_A_KEY =
  /(?:public|pub|publishable|cache|primary|foreign|sort|partition|idempotency|storage|gpg|site|object|s3|routing)_?key$|(?:page|next|continuation|sync|cancel|cancellation)_?token$|(?:existing|pull|tls)_?secret$/;
/** A suffix that does not change what the name means, as in `PASSWORD_PROD`. */
const QUALIFIER =
  /(?:_?(?:base|value|data|string|prod|production|staging|dev|test|live|confirm|confirmation|b64|base64|\d{1,2})){1,2}$/;
/** An ending that makes the name describe a secret, as in `PASSWORD_FILE`. */
const DESCRIPTION =
  /_(?:file|path|dir|url|uri|id|ids|name|ref|arn|type|len|length|min|max|hash|sha\d*|digest|env|var|header|prefix|field|regex|pattern|policy|version|ttl|expiry|timeout|algorithm|encoder|encryption|method|mode|reset|fingerprint)(?:_|$)/;

function snakeCase(name: string): string {
  return name
    .replace(/([a-z\d])([A-Z])/g, "$1_$2")
    .replace(/[ .-]+/g, "_")
    .toLowerCase();
}

export function meaningOf(name: string): Meaning | undefined {
  const words = snakeCase(name).replace(QUALIFIER, "");
  const isVariable = name === name.toUpperCase();
  if (PASSWORD.test(words)) return "password";
  if (SHORT_PASSWORD.test(words)) {
    if (NOT_A_PASSWORD.test(words) && !(isVariable && words === "proxy_pass")) return undefined;
    return ACCOUNT.test(words) || name === "Pwd" ? "password" : "maybe-password";
  }
  if (NOT_A_KEY.test(words)) return undefined;
  if (KEY.test(words)) return "key";
  if (MAYBE_KEY.test(words) || (isVariable && words.endsWith("_key"))) return "maybe-key";
  if (!isVariable || DESCRIPTION.test(words)) return undefined;
  // Variables also put the owner last, as in `PASSWORD_ADMIN`.
  if (/(?:^|_)password_/.test(words)) return "maybe-password";
  return /(?:^|_)(?:api_key|secret|token)_/.test(words) ? "maybe-key" : undefined;
}

/** The kind of secret that a value under this name is, if it is one. */
export function kindUnder(name: string, meaning: Meaning, value: Value, evidence: Evidence): string | undefined {
  if (meaning === "password") return isPassword(value, evidence) ? "password" : undefined;
  if (meaning === "maybe-password") {
    const isCount = !value.quoted && /^\d+$/.test(value.text);
    const isQuotedPwd = value.quoted && /^pwd?$/i.test(name);
    return !isCount && isPassword(value, isQuotedPwd ? evidence : "possible") ? "password" : undefined;
  }
  if (meaning === "maybe-key") {
    // "creds: admin:…" is left to `userAndPassword` in prose-rules.ts, which keeps the user's name.
    if (/creds|credentials/i.test(name) && /^[\w.@-]+:/.test(value.text) && !value.quoted) return undefined;
    if (evidence === "literal" && name.endsWith("_AUTH") && looksMadeUp(value.text)) return "password";
    const isSecret = isKey(value, evidence === "literal" && /token$/i.test(name));
    return isSecret && (evidence !== "possible" || isGenerated(value.text)) ? kindOfKey(name) : undefined;
  }
  // A signing secret may be made of words, like a password. But a bare `secret` more often holds the name of a secret
  // that is kept elsewhere.
  const mayBeWords = evidence === "literal" || (evidence === "likely" && /.secret(?:.?key)?$|^secret.?key/i.test(name));
  const isMadeUp = mayBeWords && value.text.length >= 8 && isPassword(value, evidence);
  return isMadeUp || isKey(value, evidence !== "possible" || !/^secret$/i.test(name)) ? kindOfKey(name) : undefined;
}

export function kindOfKey(name: string): string {
  if (/aws.*secret|secret.?access.?key/i.test(name)) return "aws-secret-key";
  if (/azure|accountkey|sharedaccesskey/i.test(name)) return "azure-key";
  return /key/i.test(name) ? "api-key" : "secret";
}
