import { enqueue, type Job, MAX_ATTEMPTS, PRIORITY } from "../store/jobs.ts";
import type { Store } from "../store/store.ts";

/** Reads what is new in the transcripts of the conversation that is its target, and of its subagents. */
export const CAPTURE_JOB = "capture";

const WAITING = `FROM jobs WHERE kind = '${CAPTURE_JOB}' AND attempts < ${MAX_ATTEMPTS}`;

export function queueCapture(store: Store, conversation: string): void {
  enqueue(store, CAPTURE_JOB, conversation, PRIORITY.chore);
}

export function isCaptureQueued(store: Store, conversation: string): boolean {
  return store.value(`SELECT 1 ${WAITING} AND target = ?`, conversation) !== undefined;
}

export function waitingCaptures(store: Store): Job[] {
  return store.all(`SELECT seq, kind, target, payload ${WAITING}`);
}

export function nextCapture(store: Store): Job | undefined {
  return store.get(`SELECT seq, kind, target, payload ${WAITING} LIMIT 1`);
}
