import type { Store } from "../db/store.ts";
import { termsOf } from "./terms.ts";

// FTS5 keeps the postings, and src/search/rank/keywords.ts scores them. FTS5's own bm25() would mix every project's
// statistics, and looks up each matching row's length. So each term is stored with its shelf, as `term@shelf`, and each
// rowid encodes the entry's `seq` and approximate length.

const LENGTH_CLASSES = 64;
const CLASSES_PER_DOUBLING = 3.5;
/** BM25 gains almost nothing from further repeats, and one huge entry must not make a word look common. */
const LONG_DOCUMENT = { terms: 1000, repeats: 12 };

export interface Document {
  seq: number;
  shelf: number;
  text: string;
}

export function indexDocuments(store: Store, documents: Document[]): void {
  update(store, documents, "INSERT INTO keywords (rowid, terms) VALUES (?, ?)", 1);
}

/** The index holds no text, so it must be given each document as it was indexed. */
export function unindexDocuments(store: Store, documents: Document[]): void {
  update(store, documents, "INSERT INTO keywords (keywords, rowid, terms) VALUES ('delete', ?, ?)", -1);
}

/** Rewrites the index, which until then still holds the words of removed documents. */
export function compactKeywords(store: Store): void {
  store.run("INSERT INTO keywords (keywords) VALUES ('optimize')");
}

/** One posting per occurrence, oldest document first, up to `limit`. */
export function postings(store: Store, term: string, shelf: number, limit: number): number[] {
  const list = store.value<string>(
    "SELECT group_concat(doc) FROM (SELECT doc FROM keyword_postings WHERE term = ? LIMIT ?)",
    `${term}@${shelf}`,
    limit,
  );
  return list ? JSON.parse(`[${list}]`) : [];
}

/** One posting per document that holds all of the terms, newest first. */
export function newestWithAll(store: Store, terms: string[], shelf: number, limit: number): number[] {
  const phrases = terms.map((term) => `"${term.replaceAll('"', '""')}@${shelf}"`).join(" ");
  return store.column("SELECT rowid FROM keywords WHERE keywords MATCH ? ORDER BY rowid DESC LIMIT ?", phrases, limit);
}

export function seqOfPosting(posting: number): number {
  return Math.floor(posting / LENGTH_CLASSES);
}

const LENGTHS = Float64Array.from({ length: LENGTH_CLASSES }, (_, index) => 2 ** (index / CLASSES_PER_DOUBLING));

/** The document's length in terms, to within a tenth. */
export function lengthOfPosting(posting: number): number {
  return LENGTHS[posting % LENGTH_CLASSES] ?? 1;
}

function update(store: Store, documents: Document[], sql: string, sign: 1 | -1): void {
  const totals = new Map<number, { entries: number; terms: number }>();
  for (const { seq, shelf, text } of documents) {
    const terms = termsOf(text);
    const lengthClass = Math.round(Math.log2(terms.length || 1) * CLASSES_PER_DOUBLING);
    store.run(sql, seq * LENGTH_CLASSES + Math.min(lengthClass, LENGTH_CLASSES - 1), shelved(terms, shelf));
    const total = totals.getOrInsert(shelf, { entries: 0, terms: 0 });
    total.entries += sign;
    total.terms += sign * terms.length;
  }
  for (const [shelf, { entries, terms }] of totals) {
    store.run("UPDATE shelves SET entries = entries + ?, terms = terms + ? WHERE seq = ?", entries, terms, shelf);
  }
}

function shelved(terms: string[], shelf: number): string {
  const kept = terms.length > LONG_DOCUMENT.terms ? withFewRepeats(terms) : terms;
  return kept.length > 0 ? `${kept.join(`@${shelf} `)}@${shelf}` : "";
}

function withFewRepeats(terms: string[]): string[] {
  const repeats = new Map<string, number>();
  return terms.filter((term) => {
    const seen = repeats.get(term) ?? 0;
    repeats.set(term, seen + 1);
    return seen < LONG_DOCUMENT.repeats;
  });
}
