import type { Span } from "./chunks.ts";

export const FENCE = /^\s*(`{3,}(?=[^`]*$)|~{3,})(.*)$/s;
const HEADING = /^ {0,3}(#{1,6})[ \t](.*)$/;
const UNDERLINE = /^ {0,3}(?:=+|-{2,})[ \t]*$/;
const PLAIN_TEXT = /^ {0,3}[^\s>|#*+`~=-]/;
const HEADING_LIMIT = 120;

/** One span for each heading, titled with the trail of headings above it. */
export function markdownSections(lines: string[]): Span[] {
  const sections: Span[] = [];
  let current: Span = { from: 0, to: lines.length, titles: [] };
  let trail: { level: number; text: string }[] = [];
  let fence = "";
  for (let index = frontMatterEnd(lines); index < lines.length; index++) {
    const [, mark, info] = FENCE.exec(lines[index] ?? "") ?? [];
    if (fence || mark) {
      if (!fence) fence = mark ?? "";
      else if (mark?.startsWith(fence) && !info?.trim()) fence = "";
      continue;
    }
    const heading = headingAt(lines, index);
    if (!heading) continue;
    trail = [...trail.filter(({ level }) => level < heading.level), heading];
    sections.push({ ...current, to: index });
    current = { from: index, to: lines.length, titles: [trail.map(({ text }) => text).join(" > ")] };
  }
  return [...sections, current];
}

export function frontMatterEnd(lines: string[]): number {
  return lines[0] === "---" ? lines.indexOf("---", 1) + 1 : 0;
}

export function headingAt(lines: string[], index: number): { level: number; text: string } | undefined {
  const [line = "", next = ""] = lines.slice(index, index + 2);
  const [, hashes, text = ""] = HEADING.exec(line) ?? [];
  if (hashes) return { level: hashes.length, text: clipped(text).replace(/\s+#+$/, "") };
  if (PLAIN_TEXT.test(line) && UNDERLINE.test(next)) return { level: next.includes("=") ? 1 : 2, text: clipped(line) };
  return undefined;
}

function clipped(text: string): string {
  return text.trim().slice(0, HEADING_LIMIT).toWellFormed();
}
