// What stays the same when an error comes again.

const ADDRESS = /\bhttps?:\/\/([\w.-]+)\S*/g;
/** An absolute or relative path, or a file's name. A package such as `@scope/name` or `ns/name` is neither. */
const PATH =
  /(?<![\w@.~/\\-])(?:(?:[A-Z]:|~|\.{1,2})?(?:[/\\][\w.@+~-]+)+|(?:[\w.@+-]+[/\\])+[\w.-]+\.[a-z]\w{0,4}\b|[\w.-]+\.[a-z]{1,5}(?=[:(]\d))/g;
/** What comes before a path that only says where the error happened. */
const PLACING = /(?:\b(?:from|(?<!conflict )in|at|File) ["'`]?|\()$/;
const PLACE_OR_TIME = /[:(]\d+(?:[:,]\d+)?|[\d.]+ ?m?s\b/g;
/** Numbers and generated names. Codes such as `TS2307`, `E0432` and `404` are not among them. */
const VARYING = /^(?![A-Z]{1,4}\d{3,5}$|[45]\d\d$)(?:\d|.*\d.*\d)/;

/** A line's words in lower case, without numbers, times and paths. A file that the message is about keeps its name. */
export function signatureOf(line: string): string[] {
  const named = (path: string, at: number, whole: string): string =>
    PLACING.test(whole.slice(0, at)) || /^[:(]\d/.test(whole.slice(at + path.length))
      ? " "
      : path.replace(/.*[/\\]/, "");
  return wordsOf(line.replace(ADDRESS, "$1").replace(PATH, named));
}

/** The words of the paths in a line. */
export function placesOf(line: string): string[] {
  return wordsOf(line.replace(ADDRESS, " ").match(PATH)?.join(" ") ?? "");
}

export function wordsOf(text: string): string[] {
  const words = text.replace(PLACE_OR_TIME, " ").match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.filter((word) => !VARYING.test(word)).map((word) => word.toLowerCase());
}

/** Each new error is compared with every one that is still open. */
const wholeSignatures = new WeakMap<string[], string>();

export function isSameError(one: string[], other: string[]): boolean {
  const whole = (lines: string[]): string =>
    wholeSignatures.getOrInsertComputed(lines, () => lines.flatMap(signatureOf).join(" "));
  return whole(one) === whole(other);
}
