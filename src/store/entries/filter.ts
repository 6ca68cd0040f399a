import type { SQLQueryBindings } from "bun:sqlite";
import type { Store } from "../db/store.ts";
import type { Kind, State } from "./entry.ts";

/** Conditions on the entries of a scope. It is plain data, so that it can be sent to the worker. */
export interface Filter {
  /** Any of these. */
  kinds?: Kind[];
  /** All of these. */
  tags?: string[];
  topic?: string;
  author?: string;
  session?: string;
  state?: State;
  pinned?: boolean;
  /** Whether it is the copy of a shared note. */
  shared?: boolean;
  /** Created at or after. */
  since?: number;
  /** Created before. */
  until?: number;
  /** Entries to leave out, by `seq`. */
  except?: number[];
}

const CONDITIONS: Record<keyof Filter, string> = {
  kinds: "kind IN (SELECT value FROM json_each(?))",
  tags: "tags != '[]' AND NOT EXISTS (SELECT value FROM json_each(?) EXCEPT SELECT value FROM json_each(entries.tags))",
  topic: "topic = ? COLLATE NOCASE",
  author: "author = ? COLLATE NOCASE",
  session: "session = ?",
  state: "state = ?",
  pinned: "pinned = ?",
  shared: "(shared IS NOT NULL) = ?",
  since: "created_at >= ?",
  until: "created_at < ?",
  except: "entries.seq NOT IN (SELECT value FROM json_each(?))",
};

export interface Selection {
  shelves: number[];
  filter: Filter;
}

/** The SQL condition on `entries` for a selection. */
export function whereClause({ shelves, filter }: Selection): { sql: string; values: SQLQueryBindings[] } {
  const parts = activeParts(filter);
  return {
    sql: ["shelf IN (SELECT value FROM json_each(?))", ...parts.map(([name]) => CONDITIONS[name])].join(" AND "),
    values: [shelves, ...parts.map(([, value]) => value)].map((value) =>
      Array.isArray(value) ? JSON.stringify(value) : value,
    ),
  };
}

export function isNarrowing(filter: Filter): boolean {
  return activeParts(filter).length > 0;
}

export function selectedSeqs(store: Store, selection: Selection): number[] {
  const { sql, values } = whereClause(selection);
  return JSON.parse(store.value(`SELECT json_group_array(seq) FROM entries WHERE ${sql}`, ...values) ?? "[]");
}

/** A test for the entries of the selection's shelves, or nothing if they all pass. */
export function selectionTest(store: Store, selection: Selection): ((seq: number) => boolean) | undefined {
  const { except = [], ...conditions } = selection.filter;
  if (!isNarrowing(conditions)) {
    const unwanted = new Set(except);
    return unwanted.size > 0 ? (seq) => !unwanted.has(seq) : undefined;
  }
  const selected = new Set(selectedSeqs(store, selection));
  return (seq) => selected.has(seq);
}

function activeParts(filter: Filter): [keyof Filter, NonNullable<Filter[keyof Filter]>][] {
  return (Object.keys(CONDITIONS) as (keyof Filter)[]).flatMap((name) => {
    const value = filter[name];
    return value === undefined || (Array.isArray(value) && value.length === 0) ? [] : [[name, value]];
  });
}
