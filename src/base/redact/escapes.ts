// A tool's input or output often holds a whole file or command as one JSON string. Rules see it decoded, so that none
// has to know about escapes.

export interface EscapedString {
  decoded: string;
  /** Turns an index into `decoded` into one into the whole text. */
  offsetOf(index: number): number;
}

/** Nothing shorter can hold both a secret and what gives it away. */
const LEAST_LENGTH = 12;
const ESCAPE = /\\(?:u00[2-7][\da-fA-F]|["\\/nrt])/g;
const CONTROLS: Record<string, string> = { n: "\n", r: "\r", t: "\t" };

/** Each stretch between quotes or line ends that holds an escape. Quotes need not pair up, as text may be clipped. */
export function escapedStrings(text: string): EscapedString[] {
  const strings: EscapedString[] = [];
  for (let end = 0, first = text.indexOf("\\"); first >= 0; first = text.indexOf("\\", end)) {
    let start = first;
    while (start > end && !isBoundary(text[start - 1])) start--;
    end = first;
    while (end < text.length && !isBoundary(text[end])) end += text[end] === "\\" && text[end + 1] !== "\n" ? 2 : 1;
    const string = end - start >= LEAST_LENGTH && decode(text.slice(start, end), start);
    if (string) strings.push(string);
  }
  return strings;
}

function isBoundary(character: string | undefined): boolean {
  return character === '"' || character === "\n";
}

function decode(written: string, offset: number): EscapedString | undefined {
  const escapes: { index: number; saved: number }[] = [];
  let saved = 0;
  const decoded = written.replace(ESCAPE, (sequence, index: number) => {
    // A backslash written in six characters could be decoded once for each that follows it.
    if (sequence.toLowerCase() === "\\u005c") return sequence;
    escapes.push({ index: index - saved, saved: saved + sequence.length - 1 });
    saved += sequence.length - 1;
    const letter = sequence.charAt(1);
    return letter === "u" ? String.fromCharCode(Number.parseInt(sequence.slice(2), 16)) : (CONTROLS[letter] ?? letter);
  });
  if (escapes.length === 0) return undefined;

  // Secrets are asked for in the order of the text, so one walk over the escapes serves them all.
  let passed = 0;
  const offsetOf = (index: number): number => {
    while ((escapes[passed]?.index ?? index) < index) passed++;
    return offset + index + (escapes[passed - 1]?.saved ?? 0);
  };
  return { decoded, offsetOf };
}
