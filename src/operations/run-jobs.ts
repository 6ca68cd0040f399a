import { messageOf } from "../base/errors.ts";
import type { Settings } from "../base/settings.ts";
import { ASSIST_JOBS, queueDistilling } from "../extras/assist/jobs.ts";
import { CLAIM_JOBS } from "../knowledge/claims/jobs.ts";
import { CODE_JOBS } from "../knowledge/code/jobs.ts";
import { LEARN_JOB } from "../knowledge/rules/queue.ts";
import { absorbSpool } from "../knowledge/sessions/absorb.ts";
import { BACKFILL_JOB, CAPTURE_JOB, nextCapture } from "../knowledge/sessions/capture-queue.ts";
import { logFault } from "../knowledge/sessions/faults.ts";
import { SESSION_JOBS } from "../knowledge/sessions/jobs.ts";
import { maintainMetrics } from "../knowledge/sessions/metrics/upkeep.ts";
import { queueRetentionIfDue } from "../knowledge/sessions/retention.ts";
import { spooled } from "../knowledge/sessions/spool.ts";
import { isTransient } from "../store/db/errors.ts";
import type { Job } from "../store/db/jobs.ts";
import {
  countAttempt,
  failJob,
  finishJob,
  type JobContext,
  type JobHandler,
  nextJobs,
  PRIORITY,
  pendingJobs,
} from "../store/db/jobs.ts";
import type { Store } from "../store/db/store.ts";
import { takeWorkerLock } from "../store/ipc/worker-lock.ts";
import { PROJECT_JOBS } from "../transfer/projects/regroup.ts";
import { backUpIfDue } from "../transfer/repair/backup/schedule.ts";
import { SHARE_JOBS } from "../transfer/share/jobs.ts";

/** Handlers for the jobs that need no embedding model, by job kind. */
const HANDLERS: Record<string, JobHandler> = {
  ...SESSION_JOBS,
  ...CODE_JOBS,
  ...CLAIM_JOBS,
  ...SHARE_JOBS,
  ...ASSIST_JOBS,
  ...PROJECT_JOBS,
  [LEARN_JOB]: async (_job, context) => (await import("../knowledge/rules/learn.ts")).learnRules(context),
  // Migration 17 queues this job.
  reread: async (_job, context) => (await import("../knowledge/claims/anchoring/reread.ts")).rereadAll(context),
  [BACKFILL_JOB]: async (job, context) => (await import("../transfer/backfill/later.ts")).finishBackfill(job, context),
};

/**
 * For each store, pending writes that take back a job's attempt after a temporary error such as a full disk. They wait
 * here because the same error can make them fail too.
 */
const pendingAttemptResets = new WeakMap<Store, (() => void)[]>();

/** Runs the next job that embeds nothing, and says whether there was one. */
export async function runNextJob(context: JobContext): Promise<boolean> {
  const { store } = context;
  resetAttempts(store);
  const job = nextCapture(store) ?? nextJobs(store, PRIORITY.withoutEmbedding, 1)[0];
  if (!job) return false;
  // The next brief may need a transcript, so capture jobs also run in the pauses of a long job such as indexing.
  const giveWay = async (): Promise<void> => {
    await context.giveWay();
    const capture = job.kind === CAPTURE_JOB ? undefined : nextCapture(store);
    if (capture) await runJob(capture, context);
  };
  await runJob(job, { ...context, giveWay });
  return true;
}

async function runJob(job: Job, context: JobContext): Promise<void> {
  const { store } = context;
  store.writeDerived(() => countAttempt(store, job));
  try {
    const handler = HANDLERS[job.kind];
    if (!handler) throw new Error(`this version does not know jobs of kind ${job.kind}`);
    await handler(job, context);
    if (job.kind === CAPTURE_JOB) queueDistilling(job.target, context);
    store.writeDerived(() => finishJob(store, job));
  } catch (error) {
    if (!isTransient(error)) return store.writeDerived(() => failJob(store, job, messageOf(error)));
    // A temporary error such as a full disk does not count as an attempt, so the job is still queued when it clears.
    pendingAttemptResets.getOrInsert(store, []).push(() => failJob(store, job, messageOf(error), { counts: false }));
    resetAttempts(store);
    throw error;
  }
}

function resetAttempts(store: Store): void {
  const resets = pendingAttemptResets.get(store);
  if (!resets) return;
  store.writeDerived(() => {
    for (const reset of resets) reset();
  });
  pendingAttemptResets.delete(store);
}

/** Returns a function that turns the hooks' spool files into jobs. If it fails, the files wait for the next call. */
export function spoolReader(store: Store, settings: Settings, onTaken: (projects: Set<number>) => void): () => void {
  let lastFailure: string | undefined;
  // Read the MCP servers' call log now. If no hook ever runs, nothing else would.
  maintainMetrics(store, settings);
  return () => {
    try {
      if (spooled(settings.home).length > 0) onTaken(absorbSpool(store, settings));
      queueRetentionIfDue(store, settings);
      backUpIfDue(settings);
    } catch (error) {
      if (messageOf(error) !== lastFailure) logFault(settings.home, "taking the spool", error);
      lastFailure = messageOf(error);
    }
  };
}

/** Runs the jobs that embed nothing in this process, unless a worker is there to run them. */
export async function runJobsHere(store: Store, settings: Settings, onProgress: (left: number) => void): Promise<void> {
  absorbSpool(store, settings);
  queueRetentionIfDue(store, settings);
  using lock = await takeWorkerLock(settings.home);
  if (!lock) return;
  const giveWay = async (): Promise<void> => {};
  do onProgress(pendingJobs(store).withoutEmbedding);
  while (await runNextJob({ store, settings, giveWay }));
}
