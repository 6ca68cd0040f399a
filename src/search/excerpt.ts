import { clip, oneLine } from "../base/text.ts";
import { termsOf } from "../catalog/terms.ts";

/** One line of at most `maxChars`, taken from where the text has the most of the query's terms. */
export function excerpt(text: string, terms: string[], maxChars: number): string {
  const line = oneLine(text);
  if (line.length <= maxChars) return line;
  const pieces = piecesOf(line, Math.ceil(maxChars / 2));
  const start = bestStart(pieces, new Set(terms), maxChars);
  return clip((start > 0 ? "…" : "") + line.slice(start, start + maxChars + 1), maxChars);
}

/** Sentences, with long ones cut at a space where there is one. */
function piecesOf(line: string, maxChars: number): string[] {
  const upTo = `.{1,${maxChars}}`;
  return line.match(new RegExp(`${upTo}?(?:[.!?] |[。！？]|$)|${upTo} |${upTo}`, "gsu")) ?? [];
}

function bestStart(pieces: string[], wanted: Set<string>, maxChars: number): number {
  const found = pieces.map((piece) => new Set(termsOf(piece).filter((term) => wanted.has(term))));
  const spread = new Map<string, number>();
  for (const terms of found) for (const term of terms) spread.set(term, (spread.get(term) ?? 0) + 1);

  let best = { start: 0, score: 0 };
  let start = 0;
  pieces.forEach((piece, first) => {
    if (found[first]?.size) {
      const inView = new Set<string>();
      for (let index = first, size = piece.length; index < pieces.length && size <= maxChars; ) {
        for (const term of found[index] ?? []) inView.add(term);
        size += pieces[++index]?.length ?? 0;
      }
      // A term that is all over the text says less about where to look.
      const score = [...inView].reduce((sum, term) => sum + 1 + 1 / (spread.get(term) ?? 1), 0);
      if (score > best.score) best = { start, score };
    }
    start += piece.length;
  });
  return best.start;
}
