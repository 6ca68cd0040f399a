import { type Holdings, moveRows } from "../store/holdings.ts";

export const CONSOLIDATION_HOLDINGS: Holdings = {
  tables: ["consolidations"],
  move(store, move) {
    moveRows(store, move, "consolidations", "seq");
    // A plan may join notes that are now in two projects.
    if (move.part) store.run("DELETE FROM consolidations WHERE project = ? AND applied IS NULL", move.from);
  },
};
