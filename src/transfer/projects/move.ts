import type { Move } from "../../store/db/holdings.ts";
import type { Store } from "../../store/db/store.ts";
import { selectedSeqs } from "../../store/entries/filter.ts";
import { entriesBySeq } from "../../store/entries/lookup.ts";
import { updateEntries } from "../../store/entries/rows.ts";
import { shelvesIn } from "../../store/indexes/shelves.ts";
import type { Project } from "../../store/projects/projects.ts";
import { HOLDINGS } from "../holdings/all.ts";

const BATCH_SIZE = 500;

/** Moves everything in `from` to `into`, and gives the number of entries moved. */
export function mergeProjects(store: Store, from: Project, into: Pick<Project, "seq">): number {
  return store.write(() => {
    const shelves = shelvesIn(store, { projects: [from.seq], retired: true }).map(({ seq }) => seq);
    const seqs = selectedSeqs(store, { shelves, filter: {} });
    moveToProject(store, seqs, { from: from.seq, into: into.seq });
    return seqs.length;
  });
}

/** Moves single entries and facts. Must run in a transaction. */
export function moveRecords(store: Store, records: { id: string; project: number }[], into: number): void {
  for (const [from, theirs] of Map.groupBy(records, ({ project }) => project)) {
    const ids = theirs.map(({ id }) => id);
    const sql = "SELECT seq FROM json_each(?) CROSS JOIN entries ON entries.id = value";
    const part = { places: [], facts: ids, conversations: [], hasRoot: () => false };
    moveToProject(store, store.column(sql, JSON.stringify(ids)), { from, into, part });
  }
}

/** Moves the entries, and then has each subject move its own rows. Must run in a transaction. */
export function moveToProject(store: Store, entries: number[], move: Move): void {
  const seqs = entries.toSorted((a, b) => a - b);
  for (let start = 0; start < seqs.length; start += BATCH_SIZE) {
    const batch = entriesBySeq(store, seqs.slice(start, start + BATCH_SIZE));
    updateEntries(
      store,
      batch.map((before) => ({ before, after: { ...before, project: move.into } })),
    );
  }
  for (const holdings of Object.values(HOLDINGS)) holdings.move?.(store, move);
}
