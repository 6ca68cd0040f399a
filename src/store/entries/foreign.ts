// Whoever writes a repository's file or an imported store also chooses its dates, pins and importance, so those must
// never put such an entry ahead of the user's own. Hooks import this file, so it stays light.
import type { Store } from "../db/store.ts";
import type { Entry } from "./entry.ts";
import { IS_LEARNT } from "./learnt.ts";

/** How far another machine's clock may run ahead before its dates count as impossible. */
const CLOCK_SKEW_MS = 60_000;

export function isInFuture(time: number): boolean {
  return time > Date.now() + CLOCK_SKEW_MS;
}

/** `isInFuture` as an SQL condition on `entries`. */
export const IN_FUTURE = `entries.updated_at > unixepoch() * 1000 + ${CLOCK_SKEW_MS}`;

/**
 * An SQL condition on `entries`. It holds for what is dated in the future, for a shared note unless the user shared
 * those very words, for a message of no recorded conversation, and for an imported note or a learnt rule until the
 * user changes it.
 */
export const IS_FOREIGN = `CASE
  WHEN entries.kind = 'chunk' THEN 0
  WHEN ${IN_FUTURE} THEN 1
  WHEN ${IS_LEARNT} THEN 1
  WHEN entries.shared IS NOT NULL THEN NOT EXISTS (
    SELECT 1 FROM entries AS original INDEXED BY entries_by_successor
    WHERE original.superseded_by = entries.shared AND original.hash = entries.hash)
  WHEN entries.kind = 'message' THEN NOT EXISTS (SELECT 1 FROM conversations WHERE id = entries.session)
  ELSE (SELECT min(action IN ('import', 'undo-import', 'merge')) FROM revisions WHERE entry = entries.seq) IS 1
END`;

/** The first terms of an `ORDER BY`: the user's own entries, then foreign ones, and last those with impossible dates. */
export const OWN_FIRST = `${IS_FOREIGN}, ${IN_FUTURE}`;

export function isForeign(store: Store, { seq }: Pick<Entry, "seq">): boolean {
  return store.value(`SELECT ${IS_FOREIGN} FROM entries WHERE seq = ?`, seq) === 1;
}
