// The search of the manual. It runs in the browser, in Help and on the site.
import { stem } from "porter2";
import { STOP_WORDS } from "../../../../../store/indexes/stop-words.ts";
import type { ManualPage, Passage } from "../../../wire.ts";

export type Searchable = Pick<ManualPage, "name" | "title" | "passages">;

export interface Hit {
  /** The page's name. */
  page: string;
  anchor: string;
  label: string;
  /** The words around the first match. Those at odd places matched. */
  excerpt: string[];
}

export const NO_HITS = "No page has all of those words. Try fewer.";

const WORD = /([\p{L}\p{N}]+)/u;
const MOST_HITS = 20;
/** In pieces, of which every second is a word. */
const EXCERPT = { before: 10, length: 44 };
const WEIGHT = { heading: 3, title: 1, wholeHeading: 4, phrase: 2 };
/** A passage of this many words needs two matches to get half the credit for a word. */
const USUAL_WORDS = 300;

const wordsOf = (text: string): string[] =>
  text
    .toLowerCase()
    .split(WORD)
    .filter((_, place) => place % 2 === 1);

/** Gives a function that finds the passages with every word of a query, best first. */
export function manualSearch(pages: Searchable[]): (query: string) => Hit[] {
  const passages = pages.flatMap((page) =>
    page.passages.map((passage) => ({
      page,
      passage,
      title: wordsOf(page.title),
      heading: wordsOf(passage.heading),
      body: wordsOf(passage.text),
    })),
  );
  const vocabulary = [...new Set(passages.flatMap(({ title, heading, body }) => [...title, ...heading, ...body]))];
  const stems = vocabulary.map((word) => stem(word));

  return (query) => {
    const typed = wordsOf(query);
    const telling = typed.filter((word) => !STOP_WORDS.has(word));
    // A word matches its other forms, and the words that it starts, since it may be half typed.
    const terms = (telling.length > 0 ? telling : typed).map((word) => {
      const root = stem(word);
      return new Set(vocabulary.filter((known, place) => known.startsWith(word) || stems[place] === root));
    });
    if (terms.length === 0) return [];
    const scored = passages.flatMap(({ page, passage, title, heading, body }) => {
      const scores = terms.map((forms) => {
        const has = (word: string): boolean => forms.has(word);
        const count = body.filter(has).length;
        const inBody = count / (count + 1 + body.length / USUAL_WORDS);
        return inBody + (heading.some(has) ? WEIGHT.heading : 0) + (title.some(has) ? WEIGHT.title : 0);
      });
      if (scores.includes(0)) return [];
      if (heading.every((word) => terms.some((forms) => forms.has(word)))) scores.push(WEIGHT.wholeHeading);
      if (typed.length > 1 && body.join(" ").includes(typed.join(" "))) scores.push(WEIGHT.phrase);
      return { page, passage, score: scores.reduce((sum, score) => sum + score) };
    });
    return scored
      .sort((a, b) => b.score - a.score)
      .slice(0, MOST_HITS)
      .map(({ page, passage }) => hitOf(page, passage, terms));
  };
}

function hitOf({ name, title, passages }: Searchable, passage: Passage, terms: Set<string>[]): Hit {
  const pieces = passage.text.split(WORD);
  const matches = (piece: string): boolean => terms.some((forms) => forms.has(piece.toLowerCase()));
  const start = Math.max(0, pieces.findIndex(matches) - EXCERPT.before);
  const end = start + EXCERPT.length;
  const excerpt = [start > 0 ? "…" : ""];
  for (const piece of [...pieces.slice(start, end), end < pieces.length ? "…" : ""]) {
    if (matches(piece)) excerpt.push(piece, "");
    else excerpt.push(excerpt.pop() + piece);
  }
  const label = passage === passages[0] ? title : `${title} › ${passage.heading}`;
  return { page: name, anchor: passage.anchor, label, excerpt };
}
