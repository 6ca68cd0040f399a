import type { Store } from "../db/store.ts";
import type { Entry } from "./entry.ts";
import { type Selection, whereClause } from "./filter.ts";
import { entriesBySeq } from "./lookup.ts";

export interface Tally {
  name: string;
  count: number;
}

/** Newest first. */
export function listEntries(store: Store, selection: Selection, limit: number, offset = 0): Entry[] {
  const { sql, values } = whereClause(selection);
  const page = `SELECT seq FROM entries WHERE ${sql} ORDER BY created_at DESC, seq DESC LIMIT ? OFFSET ?`;
  return entriesBySeq(store, store.column(page, ...values, limit, offset));
}

/** The active messages just before and after one, in the order of their conversation. */
export function turnsAround(
  store: Store,
  { seq, session, shelf }: Entry,
  each: number,
): { before: Entry[]; after: Entry[] } {
  const side = (comparison: string, order: string): Entry[] => {
    const sql = `SELECT seq FROM entries INDEXED BY entries_by_session
                 WHERE session = ? AND shelf = ? AND kind = 'message' AND seq ${comparison} ? ORDER BY seq ${order} LIMIT ?`;
    return session === null ? [] : entriesBySeq(store, store.column(sql, session, shelf, seq, each));
  };
  return { before: side("<", "DESC").reverse(), after: side(">", "ASC") };
}

export function countEntries(store: Store, selection: Selection): number {
  const { sql, values } = whereClause(selection);
  return store.value(`SELECT count(*) FROM entries WHERE ${sql}`, ...values) ?? 0;
}

const FACETS = {
  kinds: "kind AS name, count(*) AS count FROM entries",
  topics: "topic AS name, count(*) AS count FROM entries",
  tags: "value AS name, count(*) AS count FROM entries, json_each(entries.tags)",
};

/** The most used first. */
export function tally(store: Store, selection: Selection, facet: keyof typeof FACETS): Tally[] {
  const { sql, values } = whereClause(selection);
  return store.all(
    `SELECT ${FACETS[facet]} WHERE ${sql} AND name IS NOT NULL GROUP BY name ORDER BY count DESC, name`,
    ...values,
  );
}
