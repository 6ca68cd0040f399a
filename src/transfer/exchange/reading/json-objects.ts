import { isUtf8 } from "node:buffer";
import { UserError } from "../../../base/errors.ts";
import { badUnit, type ImportRecord, type RecordLocation, type Unit } from "../import-record.ts";
import { Fields } from "./fields.ts";

const MAX_ITEM_MB = 64;
const FAULTS = {
  "too-large": `It is over the limit of ${MAX_ITEM_MB} MB an item.`,
  "cut-short": "The file ends in the middle. Download or copy it again.",
  "not-utf8": "It is not UTF-8 text. Save the file as UTF-8.",
};
const [QUOTE, BACKSLASH, OPEN, CLOSE, OPEN_LIST, CLOSE_LIST] = Buffer.from('"\\{}[]');

/** An object's JSON text, or why there is none. */
type Piece = { json: string } | { fault: keyof typeof FAULTS };

/** Yields one unit for each outermost object in the stream. */
export async function* objectUnits(
  stream: AsyncIterable<Uint8Array>,
  parse: (json: string) => ImportRecord[],
  file?: string,
): AsyncGenerator<Unit> {
  let number = 0;
  for await (const piece of jsonObjects(stream, MAX_ITEM_MB << 20)) {
    const place = { file, record: `item ${++number}` };
    yield "fault" in piece ? badUnit(place, FAULTS[piece.fault]) : { place, read: () => parse(piece.json) };
  }
}

/** For objects that each hold many records, of which a bad one must not cost the others. */
export async function* nestedUnits(
  stream: AsyncIterable<Uint8Array>,
  unitsIn: (json: Fields) => Unit[],
): AsyncGenerator<Unit> {
  let number = 0;
  for await (const piece of jsonObjects(stream, MAX_ITEM_MB << 20)) {
    const place = { record: `item ${++number}` };
    if ("fault" in piece) yield badUnit(place, FAULTS[piece.fault]);
    else yield* unitsOrFault(place, () => unitsIn(Fields.parse(piece.json)));
  }
}

function unitsOrFault(place: RecordLocation, read: () => Unit[]): Unit[] {
  try {
    return read();
  } catch (error) {
    if (error instanceof UserError) return [badUnit(place, error.message)];
    throw error;
  }
}

/**
 * The outermost objects of a JSON stream: the items of an array, or a lone object. They are only found here, and
 * parsed by the caller one at a time. A streaming parser would stop for good at the first fault in one of them.
 */
export async function* jsonObjects(stream: AsyncIterable<Uint8Array>, maxBytes: number): AsyncGenerator<Piece> {
  const scanner = new Scanner();
  let held: Uint8Array[] = [];
  let size = 0;
  const hold = (bytes: Uint8Array): void => {
    size += bytes.length;
    if (size <= maxBytes) held.push(bytes);
    else held = [];
  };
  for await (const chunk of stream) {
    for (let at = 0; at < chunk.length; ) {
      const wasInside = scanner.depth > 0;
      const end = scanner.nextEdge(chunk, at);
      if (wasInside) hold(chunk.subarray(at, end));
      else if (scanner.depth > 0) hold(chunk.subarray(end - 1, end));
      at = end;
      if (!wasInside || scanner.depth > 0) continue;
      const piece: Piece = size > maxBytes ? { fault: "too-large" } : decoded(Buffer.concat(held));
      held = [];
      size = 0;
      yield piece;
    }
  }
  if (scanner.depth > 0 || scanner.openLists > 0) yield { fault: "cut-short" };
}

function decoded(bytes: Buffer): Piece {
  return isUtf8(bytes) ? { json: bytes.toString() } : { fault: "not-utf8" };
}

class Scanner {
  depth = 0;
  openLists = 0;
  #inString = false;
  #isEscaped = false;

  /** The position just past the next brace that opens or closes an outermost object, or the chunk's end. */
  nextEdge(chunk: Uint8Array, from: number): number {
    for (let at = from; at < chunk.length; at++) {
      const byte = chunk[at];
      if (this.#isEscaped) this.#isEscaped = false;
      else if (byte === QUOTE) this.#inString = !this.#inString;
      else if (this.#inString) this.#isEscaped = byte === BACKSLASH;
      else if (byte === OPEN && ++this.depth === 1) return at + 1;
      else if (byte === CLOSE && this.depth > 0 && --this.depth === 0) return at + 1;
      else if (this.depth === 0) this.openLists += Number(byte === OPEN_LIST) - Number(byte === CLOSE_LIST);
    }
    return chunk.length;
  }
}
