// Applies the rules of `rank/policy.ts` to what a prompt or a pack may bring. All of that is already known to be
// relevant, so match scores no longer count, and each rule decides the order outright.
import { UNCHECKED } from "../../knowledge/claims/verdict.ts";
import { verdictsFor } from "../../knowledge/claims/verdicts.ts";
import { conflictsOf } from "../../knowledge/graph/conflicts.ts";
import type { Conflict } from "../../knowledge/graph/find-conflicts.ts";
import { visibleIn } from "../../knowledge/shared/visibility.ts";
import { type Entry, groupOf } from "../../store/entries/entry.ts";
import { GLOBAL } from "../../store/projects/projects.ts";
import { byScore, demoteFailed, favourNotes, putNewerFirst, type Scored } from "../rank/policy.ts";
import type { Trust } from "./line.ts";
import { isGlobalChat, type RecallContext } from "./scope.ts";

export interface Checked {
  entry: Entry;
  trust: Trust;
}

/**
 * Puts all notes before the rest. With `fading` below 1, an item counts for that share of the one before it in its
 * group, so that the best of the rest come between the notes.
 */
export function notesFirst<Item extends { entry: Entry }>(items: Item[], fading = 1): Item[] {
  const groups = Map.groupBy(items, ({ entry }) => groupOf(entry.kind));
  const scored = [...groups.values()].flatMap((group) =>
    group.map((item, place) => ({ item, kind: item.entry.kind, score: fading ** place })),
  );
  favourNotes(scored);
  return scored.sort(byScore).map(({ item }) => item);
}

/**
 * Each text once, with its verdict. A note that seems to replace one of them is put before it, and what the code
 * contradicts goes last.
 */
export async function checkAndOrder(bestFirst: Entry[], context: RecallContext): Promise<Checked[]> {
  const isVisible = visibleIn(context);
  const mayShow = (entry: Entry): boolean => isVisible(entry) && (context.globalChats === true || !isGlobalChat(entry));
  const entries = bestFirst.filter(mayShow);
  const conflicts = conflictsOf(context.store, entries).filter(
    ({ newer }) => (newer.project === GLOBAL || newer.project === context.project?.seq) && mayShow(newer),
  );
  const equals = distinct(newerFirst(entries, conflicts)).map((entry) => ({ entry, score: 1 }));
  const { ranked, verdicts } = await demoteFailed(equals, (unchecked) => verdictsFor(unchecked, context));
  const newerOf = new Map(conflicts.map(({ older, newer }) => [older.seq, newer]));
  return ranked.map(({ entry }) => ({
    entry,
    trust: { ...(verdicts.get(entry.seq) ?? UNCHECKED), newer: newerOf.get(entry.seq) },
  }));
}

function newerFirst(bestFirst: Entry[], conflicts: Conflict[]): Entry[] {
  const scored = new Map<number, Scored>();
  for (const [place, entry] of bestFirst.entries()) scored.getOrInsert(entry.seq, { entry, score: -place });
  putNewerFirst(conflicts, {
    get: ({ seq }) => scored.get(seq),
    bringIn: (entry) => scored.getOrInsert(entry.seq, { entry, score: -Infinity }),
  });
  return [...scored.values()].sort(byScore).map(({ entry }) => entry);
}

/** Drops each entry that has the same text as an earlier one. */
export function distinct(entries: Entry[]): Entry[] {
  const byText = new Map<number, Entry>();
  for (const entry of entries) byText.getOrInsert(entry.hash, entry);
  return [...byText.values()];
}
