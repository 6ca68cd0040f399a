import type { ConflictPair } from "../../../../operations/verify/review.ts";
import type { EntryView } from "../../../../operations/view.ts";
import type { ResultOf } from "../../core/api.ts";

export type Item = { key: string } & ({ note: EntryView; pair?: undefined } | { pair: ConflictPair; note?: undefined });

export const SORT_LABELS = { contradicted: "Contradicted", stale: "Stale", conflicts: "Conflicts" };
export type Sort = keyof typeof SORT_LABELS;

/** The worst first. */
export function queueOf({ contradicted, stale, conflicts }: ResultOf<"review">, only?: Sort): Item[] {
  const ofNote = (note: EntryView): Item => ({ key: note.id, note });
  const sorts: Record<Sort, Item[]> = {
    contradicted: contradicted.map(ofNote),
    stale: stale.map(ofNote),
    conflicts: conflicts.map((pair) => ({ key: `${pair.older.id}-${pair.newer.id}`, pair })),
  };
  return only ? sorts[only] : Object.values(sorts).flat();
}
