import { shelvesIn } from "../catalog/shelves.ts";
import { moveCollaborations } from "../collab/upkeep.ts";
import { moveRuns } from "../consolidate/runs.ts";
import { moveMetrics } from "../metrics/upkeep.ts";
import { absorbProject, type Project } from "../project/projects.ts";
import { moveConversations } from "../sessions/conversations.ts";
import type { Store } from "../store/store.ts";
import { selectedSeqs } from "./filter.ts";
import { entriesBySeq } from "./lookup.ts";
import { updateEntries } from "./rows.ts";

const BATCH_SIZE = 500;

/** Moves everything in `from` to `into`, and gives the number of entries moved. */
export function mergeProjects(store: Store, from: Project, into: Project): number {
  return store.write(() => {
    const shelves = shelvesIn(store, { projects: [from.seq], retired: true }).map(({ seq }) => seq);
    const seqs = selectedSeqs(store, { shelves, filter: {} }).sort((a, b) => a - b);
    for (let start = 0; start < seqs.length; start += BATCH_SIZE) {
      const batch = entriesBySeq(store, seqs.slice(start, start + BATCH_SIZE));
      updateEntries(
        store,
        batch.map((before) => ({ before, after: { ...before, project: into.seq } })),
      );
    }
    moveConversations(store, from.seq, into.seq);
    moveMetrics(store, from.seq, into.seq);
    moveCollaborations(store, from.seq, into.seq);
    moveRuns(store, from.seq, into.seq);
    absorbProject(store, from, into);
    return seqs.length;
  });
}
