import { markdownSections } from "./chunks-markdown.ts";
import type { CodeSymbol } from "./parse/types.ts";

export interface Chunk {
  /** Lines count from 1 and include both ends. */
  startLine: number;
  endLine: number;
  text: string;
  /** The qualified names that the chunk defines or lies within, or its trail of headings. May be empty. */
  title: string;
}

/** Lines `from` up to but not including `to`, counted from 0. */
export interface Span {
  from: number;
  to: number;
  titles: string[];
}

type Outline = Pick<CodeSymbol, "qualifiedName" | "startLine" | "endLine">;

/** Only a single line that is longer than this makes a longer chunk. */
export const CHUNK_CHARACTERS = 1_500;

/** A Markdown section shorter than this is joined to the next, as it has too few words for a search to find it. */
const SMALL_SECTION = 400;
const MAX_TITLES = 12;
const DEEPEST_SPLIT = 8;
const MARKDOWN = /\.(?:md|mdx|markdown)$/i;
const COMMENT = /^\s*(?:\/\/|\/\*|\*|#(?!\s*(?:include|define|endif|if|else|pragma)\b)|@|\[)/;

class Lines {
  readonly all: string[];
  private readonly offsets = [0];

  constructor(text: string) {
    this.all = text.replace(/^\uFEFF/, "").split(/\r?\n/);
    let offset = 0;
    for (const line of this.all) {
      offset += line.length + 1;
      this.offsets.push(offset);
    }
  }

  size(from: number, to: number): number {
    return (this.offsets[to] ?? 0) - (this.offsets[from] ?? 0);
  }

  isBlank(index: number): boolean {
    return !this.all[index]?.trim();
  }
}

/** Cuts a file so that every line that is not blank lies in exactly one chunk. */
export function chunkFile(path: string, text: string, symbols: readonly Outline[] = []): Chunk[] {
  const lines = new Lines(text);
  const isMarkdown = MARKDOWN.test(path);
  const ordered = symbols.toSorted((a, b) => a.startLine - b.startLine || b.endLine - a.endLine);
  const pieces = isMarkdown
    ? markdownSections(lines.all).flatMap((section) => splitAtLines(section, lines))
    : splitAtDefinitions({ from: 0, to: lines.all.length, titles: [] }, ordered, lines, 0);
  const filled = pieces.map((piece) => trimmed(piece, lines)).filter(({ from, to }) => from < to);
  return merged(filled, lines, isMarkdown ? SMALL_SECTION : CHUNK_CHARACTERS).map(({ from, to, titles }) => ({
    startLine: from + 1,
    endLine: to,
    text: lines.all.slice(from, to).join("\n"),
    title: [...new Set(titles)].slice(0, MAX_TITLES).join(", "),
  }));
}

function splitAtDefinitions(span: Span, symbols: Outline[], lines: Lines, depth: number): Span[] {
  const pieces: Span[][] = [];
  let done = span.from;
  for (let index = 0; index < symbols.length; ) {
    const symbol = symbols[index++];
    if (!symbol) break;
    const to = Math.min(Math.max(symbol.endLine, done), span.to);
    const firstMember = index;
    while ((symbols[index]?.startLine ?? Infinity) <= to) index++;
    const members = symbols.slice(firstMember, index);
    let from = Math.min(Math.max(symbol.startLine - 1, done), to);
    while (from > done && COMMENT.test(lines.all[from - 1] ?? "")) from--;
    pieces.push(splitAtLines({ from: done, to: from, titles: span.titles }, lines));
    const definition = { from, to, titles: [symbol.qualifiedName] };
    if (lines.size(from, to) <= CHUNK_CHARACTERS) {
      pieces.push([{ from, to, titles: [symbol, ...members].map(({ qualifiedName }) => qualifiedName) }]);
    } else pieces.push(splitAtDefinitions(definition, depth < DEEPEST_SPLIT ? members : [], lines, depth + 1));
    done = to;
  }
  pieces.push(splitAtLines({ from: done, to: span.to, titles: span.titles }, lines));
  return pieces.flat();
}

/** Cuts into parts of similar size, so that the last is not tiny, and at a blank line where one is near. */
function splitAtLines({ from, to, titles }: Span, lines: Lines): Span[] {
  const pieces: Span[] = [];
  for (let start = from; start < to; ) {
    const rest = lines.size(start, to);
    const even = rest / Math.ceil(rest / CHUNK_CHARACTERS);
    let end = start + 1;
    while (end < to && lines.size(start, end) < even && lines.size(start, end + 1) <= CHUNK_CHARACTERS) end++;
    for (let cut = end; end < to && cut > start && lines.size(start, cut) > even * 0.7; cut--) {
      if (!lines.isBlank(cut)) continue;
      end = cut;
      break;
    }
    pieces.push({ from: start, to: end, titles });
    start = end;
  }
  return pieces;
}

function trimmed({ from, to, titles }: Span, lines: Lines): Span {
  let first = from;
  let last = to;
  while (first < last && lines.isBlank(first)) first++;
  while (first < last && lines.isBlank(last - 1)) last--;
  return { from: first, to: last, titles };
}

function merged(pieces: Span[], lines: Lines, growsBelow: number): Span[] {
  const spans: Span[] = [];
  for (const piece of pieces) {
    const last = spans.at(-1);
    if (last && lines.size(last.from, last.to) < growsBelow && lines.size(last.from, piece.to) <= CHUNK_CHARACTERS) {
      spans[spans.length - 1] = { from: last.from, to: piece.to, titles: last.titles.concat(piece.titles) };
    } else spans.push(piece);
  }
  return spans;
}
