import type { Store } from "../../store/db/store.ts";
import type { Plan, Touched, Unresolved } from "./step.ts";

export interface Run {
  seq: number;
  at: number;
  plan: Plan | null;
  open: Unresolved[];
  /** For each applied step, the notes that it changed. */
  applied: Touched[][] | null;
}

/** Stores a plan and deletes the project's unapplied ones, since only the latest can be applied. */
export function recordRun(store: Store, project: number, plan: Plan, open: Unresolved[]): Run {
  return store.write(() => {
    store.run("DELETE FROM consolidations WHERE project = ? AND applied IS NULL", project);
    const at = Date.now();
    const sql = "INSERT INTO consolidations (project, at, plan, open) VALUES (?, ?, ?, ?)";
    return {
      seq: store.run(sql, project, at, JSON.stringify(plan), JSON.stringify(open)).seq,
      at,
      plan,
      open,
      applied: null,
    };
  });
}

export function updateRun(store: Store, { seq, open, applied }: Omit<Run, "plan">): void {
  const sql = "UPDATE consolidations SET plan = NULL, open = ?, applied = ? WHERE seq = ?";
  store.run(sql, JSON.stringify(open), applied?.length ? JSON.stringify(applied) : null, seq);
}

export function lastRun(store: Store, project: number, { applied = false } = {}): Run | undefined {
  const sql = `SELECT json_object('seq', seq, 'at', at, 'plan', json(plan), 'open', json(open), 'applied', json(applied))
               FROM consolidations WHERE project = ? AND (applied IS NOT NULL OR NOT ?) ORDER BY seq DESC LIMIT 1`;
  const json = store.value<string>(sql, project, applied);
  return json ? JSON.parse(json) : undefined;
}
