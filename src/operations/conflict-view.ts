import { shortId } from "../base/ids.ts";
import type { Conflict } from "../knowledge/graph/find-conflicts.ts";
import type { Entry } from "../store/entries/entry.ts";

/** A conflict as one of its two notes sees it. */
export interface ConflictView {
  /** The other note. */
  id: string;
  kind: Conflict["kind"];
  /** Whether the other note is the newer. */
  newer: boolean;
}

const RELATIONS: Record<Conflict["kind"], { toOlder: string; toNewer: string }> = {
  duplicate: { toOlder: "nearly repeats", toNewer: "is nearly repeated by" },
  replacement: { toOlder: "is newer than and may replace", toNewer: "may be replaced by" },
  contradiction: { toOlder: "contradicts the older", toNewer: "contradicts the newer" },
};

export function conflictsSeenBy({ seq }: Entry, conflicts: Conflict[]): ConflictView[] {
  return conflicts
    .filter(({ older, newer }) => older.seq === seq || newer.seq === seq)
    .map(({ kind, older, newer }) => ({ id: (older.seq === seq ? newer : older).id, kind, newer: older.seq === seq }));
}

export function describeConflict({ id, kind, newer }: ConflictView): string {
  return `${RELATIONS[kind][newer ? "toNewer" : "toOlder"]} ${shortId(id)}`;
}

/** Tells the author of a note that was just saved about its conflicts. */
export function conflictNotices(conflicts: ConflictView[]): string[] {
  if (conflicts.length === 0) return [];
  return [`This note ${conflicts.map(describeConflict).join("; ")}. Forget or supersede whichever no longer holds.`];
}
