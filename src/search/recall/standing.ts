import { ranksLower, UNCHECKED } from "../../knowledge/claims/verdict.ts";
import { verdictsFor } from "../../knowledge/claims/verdicts.ts";
import { conflictsOf } from "../../knowledge/graph/conflicts.ts";
import { visibleIn } from "../../knowledge/shared/visibility.ts";
import type { Entry } from "../../store/entries/entry.ts";
import { GLOBAL } from "../../store/projects/projects.ts";
import type { Standing } from "./line.ts";
import { isGlobalChat, type RecallContext } from "./scope.ts";

export interface Checked {
  entry: Entry;
  standing: Standing;
}

/**
 * Each text once, with its verdict. A note that seems to replace one of them is put before it, and what the code
 * contradicts goes last.
 */
export async function checkAll(entries: Entry[], context: RecallContext): Promise<Checked[]> {
  const isVisible = visibleIn(context);
  const mayShow = (entry: Entry): boolean => isVisible(entry) && (context.globalChats === true || !isGlobalChat(entry));
  const newerOf = new Map(
    conflictsOf(context.store, entries)
      .filter(({ newer }) => newer.project === GLOBAL || newer.project === context.project?.seq)
      .filter(({ newer }) => mayShow(newer))
      .map(({ older, newer }) => [older.seq, newer]),
  );
  const ordered = distinct(entries.filter(mayShow).flatMap((entry) => [newerOf.get(entry.seq) ?? entry, entry]));
  const verdicts = await verdictsFor(ordered, context);
  return ordered
    .map((entry) => ({
      entry,
      standing: { ...(verdicts.get(entry.seq) ?? UNCHECKED), newer: newerOf.get(entry.seq) },
    }))
    .sort((a, b) => Number(ranksLower(a.standing)) - Number(ranksLower(b.standing)));
}

/** The first of the entries that have the same text. */
export function distinct(entries: Entry[]): Entry[] {
  const byText = new Map<number, Entry>();
  for (const entry of entries) byText.getOrInsert(entry.hash, entry);
  return [...byText.values()];
}
