import { isPlaceholder } from "./values.ts";

export interface Secret {
  kind: string;
  /** Where the text to remove starts and ends. */
  start: number;
  end: number;
}

/**
 * One way to find secrets. Two limits keep the scan linear in the text's length. A pattern requires nothing after an
 * unbounded repeat that could contain the pattern's own start. And `judge` reads only a bounded distance beyond the
 * match and the secrets that it returns.
 */
export interface SecretRule {
  /**
   * The pattern runs only on a text that contains one of these, ignoring case. Each is in lower case and has at least
   * three characters.
   */
  hints?: string[];
  pattern: RegExp;
  judge(match: RegExpExecArray): Secret | Secret[] | undefined;
}

export function endOf(match: RegExpExecArray): number {
  return match.index + match[0].length;
}

/** The secret that is the last occurrence of `value` in the match. */
export function secretIn(match: RegExpExecArray, kind: string, value: string): Secret {
  const start = match.index + match[0].lastIndexOf(value);
  return { kind, start, end: start + value.length };
}

/** A rule whose first group is a secret unless it is a placeholder or `confirm` denies it. */
export function bySyntax(
  kind: string,
  hints: string[],
  pattern: RegExp,
  confirm: (value: string) => boolean,
): SecretRule {
  return {
    hints,
    pattern,
    judge(match) {
      const [, value] = match;
      return value && !isPlaceholder(value) && confirm(value) ? secretIn(match, kind, value) : undefined;
    },
  };
}

/** The end of what a sticky pattern matches at `index`, if it matches there. */
export function endAt(pattern: RegExp, text: string, index: number): number | undefined {
  pattern.lastIndex = index;
  return pattern.test(text) ? pattern.lastIndex : undefined;
}

const LOOK_BACK = 160;

/** The last characters before `index`. */
export function textBefore(text: string, index: number, length = LOOK_BACK): string {
  return text.slice(Math.max(index - length, 0), index);
}

/** The last characters before `index` on its line. */
export function lineBefore(text: string, index: number): string {
  const before = textBefore(text, index);
  return before.slice(before.lastIndexOf("\n") + 1);
}

/** What a file viewer, grep or a diff puts before each line of a file. */
export const LINE_PREFIX = String.raw`(?: {0,8}\d{1,6}[\t→:|-]|[\w./-]{1,80}[:-]\d{1,6}[:-]|[+>]|-(?! \S))?`;
