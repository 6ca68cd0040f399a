import { type Holdings, moveRows } from "../../store/db/holdings.ts";

const GUESSES = { auto_links: "source, target", suspected_conflicts: "first, second" };

export const GRAPH_HOLDINGS: Holdings = {
  tables: ["links", "auto_links", "suspected_conflicts", "facts"],
  move(store, move) {
    moveRows(store, move, "facts", "id", move.part?.facts);
    if (!move.part) return;
    for (const [table, ends] of Object.entries(GUESSES)) {
      const projects = `SELECT count(DISTINCT project) FROM entries WHERE seq IN (${ends}) AND project IN (?, ?)`;
      store.run(`DELETE FROM ${table} WHERE (${projects}) = 2`, move.from, move.into);
    }
  },
};
