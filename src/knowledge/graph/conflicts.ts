import type { Store } from "../../store/db/store.ts";
import type { Entry } from "../../store/entries/entry.ts";
import { isForeign } from "../../store/entries/foreign.ts";
import { entryBySeq } from "../../store/entries/lookup.ts";
import { byAge, type Conflict, canConflict, suspectedConflicts } from "./find-conflicts.ts";
import { similarByKeywords } from "./similar-by-keywords.ts";

interface Pair {
  first: number;
  second: number;
  kind: Conflict["kind"];
}

/** No note is shown with more conflicts than this. */
const MAX_PER_NOTE = 5;
const MAX_OPEN = 1000;

// A `contradicts` link overrides a guess: it confirms the conflict, and its removal dismisses it.
const GUESSED = `SELECT first, second, kind FROM suspected_conflicts
  WHERE NOT EXISTS (SELECT 1 FROM links WHERE source = first AND target = second AND type = 'contradicts')
    AND NOT EXISTS (SELECT 1 FROM links WHERE source = second AND target = first AND type = 'contradicts')`;
const DECLARED = "SELECT source, target, 'contradiction' FROM links WHERE type = 'contradicts' AND NOT removed";
const IF_BOTH_ACTIVE = `CROSS JOIN entries AS one ON one.seq = first AND one.state = 'active'
  CROSS JOIN entries AS other ON other.seq = second AND other.state = 'active'`;

const OF_ENTRY = `SELECT pair.* FROM (
    ${GUESSED} AND first = ?1 UNION ALL ${GUESSED} AND second = ?1
    UNION ALL ${DECLARED} AND source = ?1 UNION ALL ${DECLARED} AND target = ?1
  ) AS pair ${IF_BOTH_ACTIVE} LIMIT ${MAX_PER_NOTE}`;

const OF_PROJECT = `SELECT pair.* FROM (${GUESSED} UNION ALL ${DECLARED}) AS pair ${IF_BOTH_ACTIVE}
  WHERE ?1 IS NULL OR ?1 IN (one.project, other.project)
  ORDER BY max(first, second) DESC, min(first, second) DESC LIMIT ${MAX_OPEN}`;

/** Records the active notes that a new or reworded note seems to repeat or replace, and gives its open conflicts. */
export function conflictsOnSave(store: Store, entry: Entry): Conflict[] {
  if (!canConflict(entry)) return [];
  const found = suspectedConflicts(entry, similarByKeywords(store, entry));
  if (found.length === 0) return [];
  store.writeDerived(() => {
    for (const conflict of found) recordSuspectedConflict(store, conflict);
  });
  return conflictsOf(store, [entry]);
}

/** The open conflicts that any of the entries is part of, each once. The other note need not be among them. */
export function conflictsOf(store: Store, entries: Pick<Entry, "seq" | "kind">[]): Conflict[] {
  if (!store.value("SELECT EXISTS (SELECT 1 FROM suspected_conflicts) OR EXISTS (SELECT 1 FROM links)")) return [];
  const pairs = entries.flatMap(({ seq, kind }) => (kind === "chunk" ? [] : store.all<Pair>(OF_ENTRY, seq)));
  const distinct = new Map(pairs.map((pair) => [`${pair.first} ${pair.second}`, pair]));
  return [...distinct.values()].flatMap((pair) => conflictOf(store, pair));
}

/** The notes in their order, each once, with any note that seems to replace one put just before it. */
export function withReplacements(
  store: Store,
  notes: Entry[],
  mayShow: (note: Entry) => boolean,
): { entry: Entry; newer?: Entry }[] {
  const seen = new Set<number>();
  const withItsOwn = (entry: Entry): { entry: Entry; newer?: Entry }[] => {
    if (seen.has(entry.seq)) return [];
    seen.add(entry.seq);
    const [newer] = conflictsOf(store, [entry])
      .filter((conflict) => conflict.kind !== "duplicate" && conflict.older.seq === entry.seq)
      .map((conflict) => conflict.newer)
      .filter(mayShow)
      .sort((a, b) => b.created_at - a.created_at);
    return [...(newer ? withItsOwn(newer) : []), { entry, newer }];
  };
  return notes.flatMap(withItsOwn);
}

/** The latest 1,000 conflicts among a project's notes, or every project's. */
export function openConflicts(store: Store, project: number | undefined): Conflict[] {
  return store.all<Pair>(OF_PROJECT, project ?? null).flatMap((pair) => conflictOf(store, pair));
}

/** Does nothing if either note was reworded or purged since it was judged. */
export function recordSuspectedConflict(store: Store, { kind, older, newer }: Conflict): void {
  store.run(
    `INSERT OR REPLACE INTO suspected_conflicts SELECT min(?1, ?3), max(?1, ?3), ?5
     WHERE (SELECT count(*) FROM entries WHERE (seq = ?1 AND hash = ?2) OR (seq = ?3 AND hash = ?4)) = 2`,
    older.seq,
    older.hash,
    newer.seq,
    newer.hash,
    kind,
  );
}

function conflictOf(store: Store, { first, second, kind }: Pair): Conflict[] {
  const one = entryBySeq(store, first);
  const other = entryBySeq(store, second);
  if (!one || !other) return [];
  const { older, newer } = byAge(one, other);
  const isOverruled = isForeign(store, newer) && !isForeign(store, older);
  return [isOverruled ? { kind, older: newer, newer: older } : { kind, older, newer }];
}
