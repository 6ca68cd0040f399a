import { endAt, type Secret } from "./rule.ts";
import type { Written } from "./values.ts";

export interface Value extends Written {
  start: number;
  /** Where the text after it starts, past any closing quote. */
  next: number;
}

/** How many characters of an unquoted value are examined. A longer secret is still removed to its end. */
const JUDGED_LENGTH = 200;
/** An opening quote, with any prefix that SQL, Python, C# or a shell may give a string. */
const OPENING_QUOTE = /(?:[NEbru@$]?(?:"""|["'])|[`“‘])/y;
const CLOSING_QUOTES: Record<string, string> = { "“": "”", "‘": "’" };
const ENDS_BARE_VALUE = /[\s"'`，。、]|[,;&][\w. -]{1,40}[=:]|\\[nr"]|<\/|&&|\]\]>/;
const TRAILING_PUNCTUATION = /(?:[,;.)}\]\\]|\*\*){1,8}$/;
const REST_OF_LONG_VALUE = /[\w+/=.~%-]*/y;

/** The string or the bare word that starts at `index`. */
export function readValue(text: string, index: number): Value {
  const start = endAt(OPENING_QUOTE, text, index);
  if (start !== undefined) return readQuoted(text, start);
  const window = text.slice(index, index + JUDGED_LENGTH);
  const length = window.search(ENDS_BARE_VALUE);
  const written = length < 0 ? window : window.slice(0, length);
  const word = /^\w+\(\d+\)$/.test(written) ? written : written.replace(TRAILING_PUNCTUATION, "");
  return { text: word, start: index, quoted: false, next: index + word.length };
}

function readQuoted(text: string, start: number): Value {
  const opening = text.charAt(start - 1);
  const closing = CLOSING_QUOTES[opening] ?? opening;
  let end = start;
  for (; end < text.length && text[end] !== "\n"; end++) {
    // YAML and SQL escape a quote by doubling it.
    const isDoubled = opening === "'" && end > start && text.startsWith("''", end) && /\w/.test(text.charAt(end + 2));
    if (isDoubled || (opening === '"' && text[end] === "\\" && text[end + 1] !== "\n")) end++;
    else if (text[end] === closing || text[end] === opening) break;
  }
  if (text[end] === closing) return { text: text.slice(start, end), start, quoted: true, next: end + 1 };
  // The quote closed an earlier string, or the text was clipped. Either way only its first word can be a secret.
  const word = text.slice(start, end).split(/[\s,;)]/, 1)[0] ?? "";
  return { text: word, start, quoted: false, next: start + word.length };
}

/** A value that is known to be a literal, such as a table's cell. */
export function literalAt(start: number, text: string): Value {
  return { text, start, quoted: true, next: start + text.length };
}

export function secretOf(kind: string, { text, start, quoted }: Value, whole: string): Secret {
  const end = start + text.length;
  const isCutShort = !quoted && text.length > JUDGED_LENGTH - 8;
  return { kind, start, end: isCutShort ? (endAt(REST_OF_LONG_VALUE, whole, end) ?? end) : end };
}
