const QUOTE = 0x22;
const BACKSLASH = 0x5c;
/** The length of `\uXXXX`. */
const LONGEST_ESCAPE = 6;

/** A longer line is shortened by `LongLine` instead of being held in memory whole. */
export const LINE_BYTES = 8 * 1024 * 1024;
/** A string is taken in pieces of about this size, none of which ends within an escape. */
const PIECE_BYTES = 16 * 1024;
/**
 * The pieces kept at each end of a string. Together they exceed the longest turn that `cleanTurn` keeps whole, even if
 * they are full of escapes.
 */
const PIECES_PER_END = 96;
/** The most that is kept of a line after its strings are shortened. */
const KEPT_BYTES = 6 * LINE_BYTES;

const PRIVATE_TAG = /(?<![`'"])<\/?private {0,8}>(?! tags?\b)|<\/private {0,8}>/gi;
/** How much of the neighbouring pieces is searched too, to find a tag that spans two pieces. */
const OVERLAP = 20;

/**
 * Shortens a JSON line that is too long to hold in memory, by keeping both ends of each string in it. Such a line is
 * nearly always a few words before or after an image or a huge log, and those words are worth keeping.
 */
export class LongLine {
  // Text is held as Latin-1, a character to a byte.
  private kept = "";
  private readonly piece = Buffer.allocUnsafe(PIECE_BYTES + LONGEST_ESCAPE);
  private length = 0;
  private string?: LongString;
  private escaped = false;
  private sinceEscape = LONGEST_ESCAPE;

  add(bytes: Buffer): void {
    for (let index = 0; index < bytes.length && this.kept.length < KEPT_BYTES; index++) {
      const byte = bytes[index] ?? 0;
      if (this.escaped) {
        this.escaped = false;
      } else if (byte === QUOTE) {
        this.endPiece();
        this.kept += `${this.string?.text() ?? ""}"`;
        this.string = this.string ? undefined : new LongString();
        continue;
      } else {
        this.escaped = byte === BACKSLASH;
        const isBetweenEscapes = this.escaped || this.sinceEscape >= LONGEST_ESCAPE;
        if (this.length >= PIECE_BYTES && isBetweenEscapes) this.endPiece();
        if (this.escaped) this.sinceEscape = 0;
      }
      this.piece[this.length++] = byte;
      this.sinceEscape++;
    }
  }

  /** The shortened line. If it was still over `KEPT_BYTES`, it is truncated and does not parse. */
  bytes(): Buffer {
    this.endPiece();
    return Buffer.from(this.kept, "latin1");
  }

  private endPiece(): void {
    const piece = this.piece.toString("latin1", 0, this.length);
    this.length = 0;
    if (this.string) this.string.add(piece);
    else this.kept += piece;
  }
}

/** The head and tail of one string, and the private tags between them, which decide whether the tail may be stored. */
class LongString {
  private readonly head: string[] = [];
  private readonly tail: string[] = [];
  private tags = "";
  private lastDropped?: string;

  add(piece: string): void {
    (this.head.length < PIECES_PER_END ? this.head : this.tail).push(piece);
    if (this.tail.length <= PIECES_PER_END) return;
    const dropped = this.tail.shift() ?? "";
    const before = (this.lastDropped ?? this.head.at(-1) ?? "").slice(-OVERLAP);
    const around = before + dropped + this.tail[0]?.slice(0, OVERLAP);
    const isFirst = this.lastDropped === undefined;
    for (const { 0: tag, index } of around.matchAll(PRIVATE_TAG)) {
      const startsHere = index >= before.length && index < before.length + dropped.length;
      const leavesHead = isFirst && index < before.length && index + tag.length > before.length;
      if ((startsHere || leavesHead) && this.tags.length < KEPT_BYTES) this.tags += `${tag}-`;
    }
    this.lastDropped = dropped;
  }

  text(): string {
    const tail = this.tail.join("");
    if (this.lastDropped === undefined) return this.head.join("") + tail;
    // Drop the tail's first, partial word: it could be half of a secret, which no redaction rule would match.
    return `${this.head.join("")}\\n[...]${this.tags}\\n${tail.replace(/^[\w+/=.-]+/, "")}`;
  }
}
