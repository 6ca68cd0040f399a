// What stays the same when an error comes again.

const ADDRESS = /\bhttps?:\/\/([\w.-]+)\S*/g;
/** A folder, with the slash after it. A package's scope, as in `@scope/name`, is no folder. */
const FOLDERS = /(?<![\w@.~/-])(?:[A-Z]:)?[\w.~-]*(?:[/\\][\w.@~-]+)*[/\\](?=[\w.])/g;
/** Numbers, times and generated names. Codes such as `TS2307`, `E0432` and `404` are not among them. */
const VARYING = /^(?![A-Z]{1,4}\d{3,5}$|[45]\d\d$)(?:\d|.*\d.*\d)/;

/** A line's words in lower case, without folders, numbers and times. */
export function signatureOf(line: string): string[] {
  const plain = line
    .replace(ADDRESS, "$1")
    .replace(FOLDERS, "")
    .replace(/[:(]\d+(?:[:,]\d+)?|[\d.]+ ?m?s\b/g, " ");
  return (plain.match(/[\p{L}\p{N}]+/gu) ?? []).filter((word) => !VARYING.test(word)).map((word) => word.toLowerCase());
}

export function isSameError(one: string[], other: string[]): boolean {
  const whole = (lines: string[]): string => lines.flatMap(signatureOf).join(" ");
  return whole(one) === whole(other);
}
