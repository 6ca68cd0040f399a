import { coverageOf, pastOf } from "../../search/rank/past.ts";
import { byScore, type Scored } from "../../search/rank/policy.ts";
import type { Store } from "../../store/db/store.ts";
import type { Filter } from "../../store/entries/filter.ts";
import { GROUPS, type Scope, shelvesIn } from "../../store/indexes/shelves.ts";

/** The entries that a search covers, now or at a past time, and a step that gives its hits their wordings of then. */
export interface Snapshot {
  scope: Scope;
  filter: Filter;
  adjust(hits: Scored[], terms: string[]): Scored[];
}

/** Memory as it stood just before `time`. The index of code has no past, so it is left out. */
export function snapshotAsOf(store: Store, present: Pick<Snapshot, "scope" | "filter">, time: number): Snapshot {
  const groups = (present.scope.groups ?? GROUPS).filter((group) => group !== "code");
  const scope = { ...present.scope, groups, retired: true };
  const filter = { ...present.filter, until: Math.min(time, present.filter.until ?? time) };
  const shelves = shelvesIn(store, scope).map(({ seq }) => seq);
  const { earlier, reworded, retired } = pastOf(store, { shelves, filter }, time);
  return {
    scope,
    filter: { ...filter, except: [...(filter.except ?? []), ...(present.scope.retired ? [] : retired)] },
    adjust(hits, terms) {
      const found = new Map(
        hits.map((hit) => [hit.entry.seq, { ...hit, entry: earlier.get(hit.entry.seq) ?? hit.entry }]),
      );
      // An old wording that has the whole query is as good as the best hit.
      const best = hits[0]?.score ?? 1;
      for (const entry of reworded) {
        const score = best * coverageOf(entry, terms);
        if (score > (found.get(entry.seq)?.score ?? 0))
          found.set(entry.seq, { entry, score, parts: { old_wording: score } });
      }
      return [...found.values()].sort(byScore);
    },
  };
}
