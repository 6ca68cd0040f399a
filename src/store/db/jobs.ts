import type { Settings } from "../../base/settings.ts";
import type { Store } from "./store.ts";

/** Lower goes first: embedding what was authored, then the jobs that embed nothing, then bulk embedding. */
export const PRIORITY = { authored: 0, withoutEmbedding: 1, bulk: 2 } as const;
export type Priority = (typeof PRIORITY)[keyof typeof PRIORITY];

/** After this many starts a job is set aside, so that one which kills the worker cannot do so forever. */
export const MAX_ATTEMPTS = 3;

export interface Job {
  seq: number;
  kind: string;
  target: string;
  payload: string | null;
}

export interface JobContext {
  store: Store;
  settings: Settings;
  /**
   * Lets the worker do more urgent work. Await it between steps of a few milliseconds, and never inside a transaction.
   */
  giveWay(): Promise<void>;
}

/** Must be safe to run twice: the worker can be killed before the job is marked as finished. */
export type JobHandler = (job: Job, context: JobContext) => Promise<void>;

/** Queueing a target again gives it a new `seq`, so that a run already under way does not finish the new job too. */
export function enqueue(store: Store, kind: string, target: string, priority: Priority, payload?: unknown): void {
  store.run(
    "INSERT OR REPLACE INTO jobs (kind, target, priority, payload) VALUES (?, ?, ?, ?)",
    kind,
    target,
    priority,
    payload === undefined ? null : JSON.stringify(payload),
  );
}

export function nextJobs(store: Store, priority: Priority, limit: number): Job[] {
  return store.all(
    "SELECT seq, kind, target, payload FROM jobs WHERE priority = ? AND attempts < ? ORDER BY seq LIMIT ?",
    priority,
    MAX_ATTEMPTS,
    limit,
  );
}

export function countAttempt(store: Store, job: Job): void {
  store.run("UPDATE jobs SET attempts = attempts + 1, error = 'the worker stopped during it' WHERE seq = ?", job.seq);
}

export function failJob(store: Store, job: Job, error: string, { counts } = { counts: true }): void {
  store.run("UPDATE jobs SET error = ?, attempts = attempts - ? WHERE seq = ?", error, Number(!counts), job.seq);
}

export function finishJob(store: Store, job: Job): void {
  store.run("DELETE FROM jobs WHERE seq = ?", job.seq);
}

export function pendingJobs(store: Store): { total: number; withoutEmbedding: number } {
  return (
    store.get(
      "SELECT count(*) AS total, count(*) FILTER (WHERE priority = ?) AS withoutEmbedding FROM jobs WHERE attempts < ?",
      PRIORITY.withoutEmbedding,
      MAX_ATTEMPTS,
    ) ?? { total: 0, withoutEmbedding: 0 }
  );
}

export function pendingByKind(store: Store): { kind: string; jobs: number }[] {
  return store.all("SELECT kind, count(*) AS jobs FROM jobs WHERE attempts < ? GROUP BY kind", MAX_ATTEMPTS);
}

export function failedJobs(store: Store): { kind: string; target: string; error: string }[] {
  return store.all("SELECT kind, target, error FROM jobs WHERE attempts >= ?", MAX_ATTEMPTS);
}
