const NEWLINE = 10;
const EDGE_BYTES = 200;

/** What is kept of a line that was too long to hold. */
export interface Overlong {
  head: string;
  tail: string;
}

/** Splits a stream into lines without ever holding more than `maxBytes` of one. */
export async function* boundedLines(
  stream: AsyncIterable<Uint8Array>,
  maxBytes: number,
): AsyncGenerator<Buffer | Overlong> {
  let pieces: Uint8Array[] = [];
  let size = 0;
  const add = (piece: Uint8Array): void => {
    size += piece.length;
    pieces.push(piece);
    if (size <= maxBytes) return;
    const held = Buffer.concat(pieces);
    pieces = [held.subarray(0, EDGE_BYTES), held.subarray(EDGE_BYTES).subarray(-EDGE_BYTES)];
  };
  const take = (): Buffer | Overlong => {
    const line = Buffer.concat(pieces);
    const isOverlong = size > maxBytes;
    pieces = [];
    size = 0;
    if (isOverlong) return { head: line.toString("utf8", 0, EDGE_BYTES), tail: line.toString("utf8", EDGE_BYTES) };
    return line;
  };
  for await (const chunk of stream) {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      add(chunk.subarray(start, end));
      yield take();
      start = end + 1;
    }
    add(chunk.subarray(start));
  }
  if (size > 0) yield take();
}
