// A tool's input or output often holds a whole file or command as one JSON string. Rules see it decoded, so that none
// has to know about escapes.

export interface EscapedString {
  decoded: string;
  /** Turns an index into `decoded` into one into the whole text. */
  offsetOf(index: number): number;
}

/** A shorter string cannot hold both a secret and the name or prefix that identifies it. */
const MIN_LENGTH = 12;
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
    const string = end - start >= MIN_LENGTH && decode(text.slice(start, end), start);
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
    // An escaped backslash in this form stays encoded, or a chain of them would need one more decoding pass for each
    // link.
    if (sequence.toLowerCase() === "\\u005c") return sequence;
    escapes.push({ index: index - saved, saved: saved + sequence.length - 1 });
    saved += sequence.length - 1;
    const letter = sequence.charAt(1);
    return letter === "u" ? String.fromCharCode(Number.parseInt(sequence.slice(2), 16)) : (CONTROLS[letter] ?? letter);
  });
  if (escapes.length === 0) return undefined;

  // `offsetOf` is called with rising indexes, so one pass over the escapes serves every call.
  let passed = 0;
  const offsetOf = (index: number): number => {
    while ((escapes[passed]?.index ?? index) < index) passed++;
    return offset + index + (escapes[passed - 1]?.saved ?? 0);
  };
  return { decoded, offsetOf };
}
