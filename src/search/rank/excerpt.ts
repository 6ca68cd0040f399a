import { clip, oneLine } from "../../base/text.ts";
import { termsOfToken, tokensOf } from "../../store/indexes/terms.ts";

const STEM_START_CHARS = 3;

/** One line of at most `maxChars`, taken from where the text has the most of the query's terms. */
export function excerpt(text: string, terms: string[], maxChars: number): string {
  const line = oneLine(text);
  if (line.length <= maxChars || terms.length === 0) return clip(line, maxChars);
  const pieces = piecesOf(line, Math.ceil(maxChars / 2));
  // Each end may need an ellipsis.
  let first = bestPiece(pieces, termFinder(terms), maxChars - 2);
  let size = pieces.slice(first).join("").length;
  // If the match is near the end of the text, the spare room is filled with what comes before it.
  while (first > 0 && size + (pieces[first - 1] as string).length < maxChars)
    size += (pieces[--first] as string).length;
  return clip((first > 0 ? "…" : "") + line.slice(-size), maxChars);
}

/** Gives a function that says which of the terms a text has. */
export function termFinder(terms: string[]): (text: string) => string[] {
  // Stemming every word of a long text would take most of a hook's time, so only those that start like a term are.
  const starts = terms.map((term) => {
    const start = term.replaceAll("+", "").slice(0, Math.min(STEM_START_CHARS, term.length - 1 || 1));
    return [...start].map(RegExp.escape).join("[-_.']*");
  });
  const mayHaveTerm = new RegExp([...starts, "[\\u0080-\\uffff]"].join("|"), "i");
  return (text) => {
    if (!mayHaveTerm.test(text)) return [];
    const found = new Set(tokensOf(text).flatMap((token) => (mayHaveTerm.test(token) ? termsOfToken(token) : [])));
    return terms.filter((term) => found.has(term));
  };
}

/** Splits a line into sentences, and those longer than `maxChars` at a space where there is one. */
function piecesOf(line: string, maxChars: number): string[] {
  const upTo = `.{1,${maxChars}}`;
  return line.match(new RegExp(`${upTo}?(?:[.!?] |[。！？]|$)|${upTo} |${upTo}`, "gsu")) ?? [];
}

/** The index of the piece at which an excerpt shows the most of the query's terms. */
function bestPiece(pieces: string[], termsIn: (text: string) => string[], maxChars: number): number {
  const found = pieces.map(termsIn);
  const spread = new Map<string, number>();
  for (const terms of found) for (const term of terms) spread.set(term, (spread.get(term) ?? 0) + 1);

  let best = { first: 0, score: 0 };
  pieces.forEach((piece, first) => {
    if (!found[first]?.length) return;
    const inView = new Set<string>();
    for (let index = first, size = piece.length; index < pieces.length && size <= maxChars; ) {
      for (const term of found[index] ?? []) inView.add(term);
      size += pieces[++index]?.length ?? 0;
    }
    // A term that is all over the text says less about where to look.
    const score = [...inView].reduce((sum, term) => sum + 1 + 1 / (spread.get(term) ?? 1), 0);
    if (score > best.score) best = { first, score };
  });
  return best.first;
}
