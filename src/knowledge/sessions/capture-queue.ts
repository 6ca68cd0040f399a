import { enqueue, type Job, MAX_ATTEMPTS, PRIORITY } from "../../store/db/jobs.ts";
import type { Store } from "../../store/db/store.ts";

/** The job that reads what is new in the transcripts of a conversation, its target, and of that one's subagents. */
export const CAPTURE_JOB = "capture";

/** The job that finishes a backfill. Its target is the request, as JSON. */
export const BACKFILL_JOB = "backfill";

const WAITING = `FROM jobs WHERE kind = '${CAPTURE_JOB}' AND attempts < ${MAX_ATTEMPTS}`;

export function queueCapture(store: Store, conversation: string): void {
  enqueue(store, CAPTURE_JOB, conversation, PRIORITY.withoutEmbedding);
}

export function isCaptureQueued(store: Store, conversation: string): boolean {
  return store.value(`SELECT 1 ${WAITING} AND target = ?`, conversation) !== undefined;
}

export function waitingCaptures(store: Store): Job[] {
  return store.all(`SELECT seq, kind, target, payload ${WAITING}`);
}

/** The capture and backfill jobs that are yet to run, each with the error of its last attempt. */
export function waitingReads(store: Store): { error: string | null }[] {
  const sql = "SELECT error FROM jobs WHERE kind IN (?, ?) AND attempts < ?";
  return store.all(sql, CAPTURE_JOB, BACKFILL_JOB, MAX_ATTEMPTS);
}

export function nextCapture(store: Store): Job | undefined {
  return store.get(`SELECT seq, kind, target, payload ${WAITING} LIMIT 1`);
}
