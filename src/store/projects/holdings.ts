import { type Holdings, moveRows } from "../db/holdings.ts";

export const PROJECT_HOLDINGS: Holdings = {
  tables: ["projects", "places", "project_aliases", "written_in"],
  move(store, move) {
    const { from, into, part } = move;
    moveRows(store, move, "places", "seq", part?.places);
    if (part) return;
    store.run("UPDATE OR REPLACE project_aliases SET project = ? WHERE project = ?", into, from);
    // A remote is not a former one if either of the merged projects still has it.
    store.run(
      `DELETE FROM project_aliases WHERE project = ?1 AND (value, kind) IN
       (SELECT value, 'former-' || kind FROM project_aliases WHERE project = ?1)`,
      into,
    );
    store.run("INSERT OR IGNORE INTO project_aliases SELECT id, 'merged', ? FROM projects WHERE seq = ?", into, from);
    store.run("DELETE FROM projects WHERE seq = ?", from);
  },
};
