// Every store has the tables of the opt-in features, so a merge or a purge must reach them without loading those.
import { type Holdings, leavingRoots, moveRows } from "../../store/db/holdings.ts";

export const COLLAB_HOLDINGS: Holdings = {
  tables: ["collaborations", "collab_seats", "collab_messages"],
  move: (store, move) => moveRows(store, move, "collaborations", "root", leavingRoots(store, move, "collaborations")),
  // A collaboration's messages repeat its notes, so a purge of either note takes both. A trigger deletes the rest.
  repeats: (store, seqs) =>
    store.column(
      `SELECT note.seq FROM collaborations
         JOIN entries AS purged ON purged.id IN (collaborations.id, plan_note)
         JOIN entries AS note ON note.id IN (collaborations.id, plan_note)
       WHERE purged.seq IN (SELECT value FROM json_each(?))`,
      JSON.stringify(seqs),
    ),
};

export const CONSOLIDATION_HOLDINGS: Holdings = {
  tables: ["consolidations"],
  move(store, move) {
    moveRows(store, move, "consolidations", "seq");
    // A plan may join notes that are now in two projects.
    if (move.part) store.run("DELETE FROM consolidations WHERE project = ? AND applied IS NULL", move.from);
  },
};

export const LLM_HOLDINGS: Holdings = {
  tables: ["llm_days", "llm_readings", "findings", "conflict_opinions", "distilled", "proposals"],
  purgeConversations(store, ids) {
    for (const table of ["distilled", "proposals"]) {
      store.run(`DELETE FROM ${table} WHERE conversation IN (SELECT value FROM json_each(?))`, JSON.stringify(ids));
    }
  },
};
