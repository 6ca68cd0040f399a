import type { Store } from "../db/store.ts";
import type { Entry } from "./entry.ts";

const UNSETTLED = `SELECT DISTINCT entry FROM revisions AS joined INDEXED BY revisions_in_conflict
  WHERE action = 'conflict' AND (SELECT state FROM entries WHERE seq = joined.entry) = 'active'
    AND NOT EXISTS (SELECT 1 FROM revisions WHERE entry = joined.entry AND number > joined.number
                    AND action IN ('revise', 'confirm', 'rollback'))`;

/** The entries that two machines edited in ways that disagree, until someone revises, confirms or retires them. */
export function editedTwice(store: Store): number[] {
  return store.column(UNSETTLED);
}

export function isEditedTwice(store: Store, { seq }: Entry): boolean {
  return store.value(`${UNSETTLED} AND entry = ?`, seq) !== undefined;
}
