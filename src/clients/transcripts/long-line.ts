const QUOTE = 0x22;
const BACKSLASH = 0x5c;
/** The length of `\uXXXX`. */
const LONGEST_ESCAPE = 6;

/** Twice what a turn may hold, so that no text which would be kept is lost. */
const STRING_BYTES = 512 * 1024;
export const LINE_BYTES = 8 * 1024 * 1024;

/**
 * Takes a JSON line too long to hold and keeps the start of each string in it. Such a line is nearly always a few
 * words beside an image or a huge output, and the words are worth having.
 */
export class LongLine {
  private readonly kept = Buffer.allocUnsafe(LINE_BYTES);
  private length = 0;
  private inString = false;
  private escaped = false;
  private dropping = false;
  private stringBytes = 0;
  private sinceEscape = LONGEST_ESCAPE;

  add(bytes: Buffer): void {
    for (let index = 0; index < bytes.length && this.length < LINE_BYTES; index++) {
      const byte = bytes[index] ?? 0;
      if (this.escaped) {
        this.escaped = false;
      } else if (byte === QUOTE) {
        this.inString = !this.inString;
        this.dropping = false;
        this.stringBytes = 0;
      } else if (this.inString) {
        this.escaped = byte === BACKSLASH;
        const isBetweenEscapes = this.escaped || this.sinceEscape >= LONGEST_ESCAPE;
        if (this.stringBytes >= STRING_BYTES && isBetweenEscapes) this.dropping = true;
        if (this.escaped) this.sinceEscape = 0;
      }
      if (this.dropping) continue;
      this.kept[this.length++] = byte;
      this.stringBytes++;
      this.sinceEscape++;
    }
  }

  /** What was kept. It does not parse if the line was too long even so. */
  bytes(): Buffer {
    return this.kept.subarray(0, this.length);
  }
}
