import { type Holdings, leavingRoots, moveRows } from "../store/holdings.ts";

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
