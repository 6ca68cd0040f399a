// Fingerprints of lines. They let a claim recognise its lines, and say what changed in them, without holding any code.
import { ancestorsOf, type SourceLine, tokensOf } from "../lookup/source-lines.ts";

/** A print is a list of hashes, each of this many hex digits. */
const DIGITS = 4;
const MOST_HASHES = 64;
export const PRINT = /^[0-9a-f]{0,256}$/;
const MOST_BLOCK_LINES = 40;
const MARGIN_LINES = 3;

export function hashOf(text: string): string {
  return (Bun.hash.crc32(text) & 0xffff).toString(16).padStart(DIGITS, "0");
}

export function hashesIn(print = ""): string[] {
  return Array.from({ length: Math.floor(print.length / DIGITS) }, (_, at) =>
    print.slice(at * DIGITS, (at + 1) * DIGITS),
  );
}

export function printOf(hashes: string[]): string {
  return hashes.slice(0, MOST_HASHES).join("");
}

export function hashOfLine({ code }: SourceLine): string {
  return hashOf(tokensOf(code).join(" "));
}

export function tokenHashes(line: SourceLine | undefined): string[] {
  return [...new Set(tokensOf(line?.code ?? "").map(hashOf))];
}

/** The tokens of the lines that one is nested in: a key's path, or a statement's conditions and function. */
export function contextHashes(lines: SourceLine[], index: number): string[] {
  return [...new Set(ancestorsOf(lines, index).flatMap((at) => tokenHashes(lines[at]).slice(0, 6)))].slice(0, 16);
}

/** Lines of bare brackets are layout. */
export function isSignificant({ code }: SourceLine): boolean {
  return /[\p{L}\p{N}]/u.test(code);
}

/** The indexes of the lines that belong with the centre: its whole block if that is short, and a margin. */
export function blockAround(lines: SourceLine[], centre: number): number[] {
  const significant = lines.flatMap((line, index) => (isSignificant(line) ? index : []));
  const extentOf = (head: number): number[] => {
    const from = significant.indexOf(head);
    const end = significant.findIndex((at, place) => place > from && !ancestorsOf(lines, at).includes(head));
    return significant.slice(Math.max(from, 0), end < 0 ? undefined : end);
  };
  const parent = lines[centre]?.parent ?? -1;
  const outer = parent < 0 ? [] : extentOf(parent);
  const block =
    outer.length > 0 && outer.length <= MOST_BLOCK_LINES ? outer : extentOf(centre).slice(0, MOST_BLOCK_LINES);
  const place = significant.indexOf(centre);
  const first = Math.min(significant.indexOf(block[0] ?? centre), Math.max(place - MARGIN_LINES, 0));
  // One line past the block shows when something is added at its end.
  const last = Math.max(significant.indexOf(block.at(-1) ?? centre) + 1, place + MARGIN_LINES);
  return significant.slice(first, last + 1);
}

/** How much two lists share, from 0 to 1. */
export function overlap(a: string[], b: string[]): number {
  return a.length + b.length === 0 ? 1 : (2 * a.filter((hash) => b.includes(hash)).length) / (a.length + b.length);
}
