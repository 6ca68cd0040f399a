import type { Store } from "../../store/db/store.ts";
import { type Entry, keywordText } from "../../store/entries/entry.ts";
import { type Selection, whereClause } from "../../store/entries/filter.ts";
import { entriesBySeq } from "../../store/entries/lookup.ts";
import { revisionsOf } from "../../store/entries/revisions.ts";
import { hashOf } from "../../store/entries/rows.ts";
import { termsOf } from "../../store/indexes/terms.ts";

/** How the store differed at some moment from how it is now. */
export interface Past {
  /** The entries that were changed since, as they then stood, by `seq`. */
  earlier: Map<number, Entry>;
  /** The changed entries that had another text then, which the indexes no longer hold. */
  reworded: Entry[];
  /** The `seq` of each entry that was archived or superseded by then. */
  retired: number[];
}

/** `selection` must include retired entries, and only entries created before `time`. */
export function pastOf(store: Store, selection: Selection, time: number): Past {
  const { sql, values } = whereClause(selection);
  const differing = `SELECT seq FROM entries WHERE ${sql} AND (updated_at >= ? OR state != 'active')`;
  const past: Past = { earlier: new Map(), reworded: [], retired: [] };
  for (const entry of entriesBySeq(store, store.column(differing, ...values, time))) {
    const revisions = revisionsOf(store, entry);
    const revision = revisions.findLast(({ created_at }) => created_at < time) ?? revisions[0];
    const then = { ...entry, ...revision?.content, updated_at: revision?.created_at ?? entry.updated_at };
    then.hash = hashOf(then);
    past.earlier.set(entry.seq, then);
    if (then.state !== "active") past.retired.push(entry.seq);
    else if (then.text !== entry.text) past.reworded.push(then);
  }
  return past;
}

/** The fraction of the search terms that the entry holds. */
export function coverageOf(entry: Entry, terms: string[]): number {
  const own = new Set(termsOf(keywordText(entry)));
  return terms.filter((term) => own.has(term)).length / Math.max(terms.length, 1);
}
