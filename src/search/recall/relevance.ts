import { type Entry, groupOf } from "../../store/entries/entry.ts";
import type { Intent } from "../../store/indexes/intent.ts";
import type { Shelf } from "../../store/indexes/shelves.ts";
import { excerpt, termFinder } from "../rank/excerpt.ts";
import { closeness } from "../rank/fusion.ts";
import type { Hit } from "../rank/ranking.ts";
import type { Found } from "../rank/search.ts";

/** Words count as shared only if they stand this close together, since a long text has most words somewhere. */
const PASSAGE = { chars: 300, terms: 50 };

// The evidence for a hit, and the bar that it must clear, are on the scale of `closeness`.
const WORDS = { count: 0.75, share: 0.5, coverage: 1.5 };
const BLEND = { meaning: 0.9, words: 0.4 };
const BAR = { alone: 0.7, perTenfold: 0.27, vague: 1.1 };

/**
 * From 0 to 1, how likely a hit is to be relevant to the prompt. A search's score cannot tell that, as it is relative
 * to the best hit. The bar rises with the size of the hit's `shelves`, since among many passages one matches by chance.
 */
export function relevance(hit: Hit, { query, scale }: Found, intent: Intent, shelves: Shelf[]): number {
  const isNote = groupOf(hit.kind) === "notes";
  const shared = sharedTerms(hit.entry, intent.subject).length;
  // A message's coverage is discounted by the prompt's share of everyday words, which most messages have.
  const coverage = hit.coverage * (isNote ? 1 : intent.subject.length / query.terms.length);
  const words =
    shared > 0
      ? WORDS.count * Math.sqrt(shared) + (WORDS.share * shared) / intent.subject.length + WORDS.coverage * coverage
      : 0;
  const evidence =
    scale && hit.similarity !== null ? BLEND.meaning * closeness(hit.similarity, scale) + BLEND.words * words : words;
  const passages = shelves.reduce((sum, { entries, terms }) => sum + Math.max(entries, terms / PASSAGE.terms), 0) || 1;
  const bar = BAR.alone + BAR.perTenfold * Math.log10(passages) + BAR.vague * intent.vagueness;
  return 1 / (1 + Math.exp(2 * (bar - evidence)));
}

/** Those of the terms that the entry's labels and its best passage have. */
export function sharedTerms({ speaker, topic, tags, text }: Entry, terms: string[]): string[] {
  return termFinder(terms)([speaker, topic, ...tags, excerpt(text, terms, PASSAGE.chars)].join(" "));
}
