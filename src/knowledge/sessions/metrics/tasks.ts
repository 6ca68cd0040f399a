// Which task a piece of work belongs to: the environment's tag, else the worktree's, else the branch.
import { MAX_LABEL_CHARS } from "../../../base/limits.ts";
import { clip, oneLine } from "../../../base/text.ts";
import type { Store } from "../../../store/db/store.ts";
import type { Phase, TaskOutcome } from "./report-types.ts";

export interface Work {
  task: string | null;
  phase: Phase | null;
}

interface Span extends Work {
  named: 0 | 1;
}

export interface TaskHints {
  root: string;
  at: number;
  /** The value of MOORLINE_TASK. */
  tag?: string | null;
  branch?: string | null;
}

export const NO_TASK: Span = { task: null, phase: null, named: 0 };

export function labelOf(given: string | null | undefined): string | null {
  return clip(oneLine(given ?? "").normalize("NFC"), MAX_LABEL_CHARS) || null;
}

export function workAt(store: Store, { root, at, tag, branch }: TaskHints): Work {
  const span = spanAt(store, root, at);
  // A transcript may give git's own name for a detached head as the branch.
  const task = labelOf(tag) ?? (span?.named ? span.task : null) ?? (branch === "HEAD" ? null : labelOf(branch));
  return { task, phase: span?.task === task ? span.phase : null };
}

export function spanAt(store: Store, root: string, at: number): Span | undefined {
  return store.get("SELECT * FROM task_spans WHERE root = ? AND since <= ? ORDER BY since DESC LIMIT 1", root, at);
}

/** Assigns all work in the worktree to this task and phase from now on. */
export function startSpan(store: Store, project: number, root: string, { task, phase, named }: Span): void {
  store.run(
    "INSERT OR REPLACE INTO task_spans VALUES (?, ?, ?, ?, ?, ?)",
    root,
    Date.now(),
    project,
    task,
    phase,
    named,
  );
}

export function outcomeOf(store: Store, project: number, task: string): TaskOutcome | null {
  return store.value("SELECT outcome FROM tasks WHERE project = ? AND task = ?", project, task) ?? null;
}

/** Sets a task's outcome, which also ends its span in every worktree that is on it. Null reopens the task. */
export function setOutcome(store: Store, project: number, task: string, outcome: TaskOutcome | null): void {
  store.run(
    "INSERT INTO tasks (project, task, outcome) VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET outcome = ?3",
    project,
    task,
    outcome,
  );
  if (!outcome) return;
  const latest = "SELECT root, project, task, max(since) FROM task_spans GROUP BY root";
  const roots = store.column<string>(`SELECT root FROM (${latest}) WHERE project = ? AND task = ?`, project, task);
  for (const root of roots) startSpan(store, project, root, NO_TASK);
}

export function isKnownTask(store: Store, project: number, task: string): boolean {
  const tables = ["tasks", "responses", "calls"];
  return tables.some((table) =>
    store.value(`SELECT 1 FROM ${table} WHERE project = ? AND task = ? LIMIT 1`, project, task),
  );
}
