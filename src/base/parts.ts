import { derivedId } from "./ids.ts";
import { MAX_ENTRY_BYTES } from "./limits.ts";

/** The most characters that always fit in an entry, since a UTF-16 unit takes at most three bytes of UTF-8. */
export const PART_CHARS = Math.floor(MAX_ENTRY_BYTES / 3);

/** Splits a text that is too large for one entry, at line ends if possible and otherwise between words. */
export function inParts(text: string): string[] {
  if (Buffer.byteLength(text) <= MAX_ENTRY_BYTES) return [text];
  const parts: string[] = [];
  for (let start = 0; start < text.length; ) {
    const window = text.slice(start, start + PART_CHARS);
    const isLast = start + window.length === text.length;
    const cut = ["\n", " "].map((gap) => window.lastIndexOf(gap) + 1).find((end) => end > PART_CHARS / 2);
    const part = isLast ? window : window.slice(0, cut).replace(/[\ud800-\udbff]$/, "");
    if (part.trim()) parts.push(part);
    start += part.length;
  }
  return parts;
}

/** The first part has the id of the whole. */
export function partId(id: string, index: number): string {
  return index === 0 ? id : derivedId(id, index);
}
