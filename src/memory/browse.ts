import type { Store } from "../store/store.ts";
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
