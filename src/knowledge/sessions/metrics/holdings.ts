import { type Holdings, leavingRoots, moveRows } from "../../../store/db/holdings.ts";
import { COUNTED, forgetMetrics } from "./upkeep.ts";

export const METRICS_HOLDINGS: Holdings = {
  tables: [...COUNTED, "served", "circumstances", "task_spans", "tasks"],
  move(store, move) {
    const { from, into, part } = move;
    for (const table of COUNTED) moveRows(store, move, table, "conversation", part?.conversations);
    moveRows(store, move, "task_spans", "root", leavingRoots(store, move, "task_spans"));
    // Where both projects have a task of one name, the outcome in `into` stands.
    const tasksOf = (project: string): string =>
      `SELECT task FROM responses WHERE project = ${project} AND task NOT NULL
       UNION SELECT task FROM task_spans WHERE project = ${project} AND task NOT NULL`;
    const moved = `FROM tasks WHERE project = ?2 AND (?3 OR task IN (${tasksOf("?1")}))`;
    store.run(
      `INSERT INTO tasks SELECT ?1, task, outcome, partial ${moved} ON CONFLICT DO UPDATE
       SET outcome = coalesce(outcome, excluded.outcome), partial = max(partial, excluded.partial)`,
      into,
      from,
      !part,
    );
    store.run(`DELETE ${moved} AND (?3 OR task NOT IN (${tasksOf("?2")}))`, into, from, !part);
  },
  purgeConversations: forgetMetrics,
};
