import { messageOf } from "../base/errors.ts";
import type { Settings } from "../base/settings.ts";
import { LLM_CHORES, queueDistilling } from "../extras/assist/chores.ts";
import { CODE_CHORES } from "../knowledge/code/chores.ts";
import { absorbSpool } from "../knowledge/sessions/absorb.ts";
import { BACKFILL_JOB, CAPTURE_JOB, nextCapture } from "../knowledge/sessions/capture-queue.ts";
import { SESSION_CHORES } from "../knowledge/sessions/chores.ts";
import { traceFault } from "../knowledge/sessions/faults.ts";
import { tendMetrics } from "../knowledge/sessions/metrics/upkeep.ts";
import { queueRetentionIfDue } from "../knowledge/sessions/retention.ts";
import { spooled } from "../knowledge/sessions/spool.ts";
import { isPassing } from "../store/db/errors.ts";
import type { Job } from "../store/db/jobs.ts";
import {
  type Chore,
  type ChoreContext,
  countAttempt,
  failJob,
  finishJob,
  nextJobs,
  PRIORITY,
  pendingJobs,
} from "../store/db/jobs.ts";
import type { Store } from "../store/db/store.ts";
import { takeWorkerLock } from "../store/ipc/worker-lock.ts";
import { PROJECT_CHORES } from "../transfer/projects/regroup.ts";
import { backUpIfDue } from "../transfer/repair/backup/schedule.ts";
import { SHARE_CHORES } from "../transfer/share/chores.ts";

/** The jobs that need no model, by kind. */
const CHORES: Record<string, Chore> = {
  ...SESSION_CHORES,
  ...CODE_CHORES,
  ...SHARE_CHORES,
  ...LLM_CHORES,
  ...PROJECT_CHORES,
  [BACKFILL_JOB]: async (job, context) => (await import("../transfer/backfill/later.ts")).finishBackfill(job, context),
};

/** By store: gives back the attempt of a job that met a full disk. That is a write too, so it may have to wait. */
const refunds = new WeakMap<Store, (() => void)[]>();

/** Runs the next chore, and says whether there was one. */
export async function runNextChore(context: ChoreContext): Promise<boolean> {
  const { store } = context;
  payRefunds(store);
  const job = nextCapture(store) ?? nextJobs(store, PRIORITY.chore, 1)[0];
  if (!job) return false;
  // The next brief may be waiting for a transcript, so that is read even in the midst of indexing a large tree.
  const giveWay = async (): Promise<void> => {
    await context.giveWay();
    const capture = job.kind === CAPTURE_JOB ? undefined : nextCapture(store);
    if (capture) await runChore(capture, context);
  };
  await runChore(job, { ...context, giveWay });
  return true;
}

async function runChore(job: Job, context: ChoreContext): Promise<void> {
  const { store } = context;
  store.writeDerived(() => countAttempt(store, job));
  try {
    const chore = CHORES[job.kind];
    if (!chore) throw new Error(`this version does not know jobs of kind ${job.kind}`);
    await chore(job, context);
    if (job.kind === CAPTURE_JOB) queueDistilling(job.target, context);
    store.writeDerived(() => finishJob(store, job));
  } catch (error) {
    if (!isPassing(error)) return store.writeDerived(() => failJob(store, job, messageOf(error)));
    // A full disk is no fault of the job's, which must still be there once it has passed.
    refunds.getOrInsert(store, []).push(() => failJob(store, job, messageOf(error), { counts: false }));
    payRefunds(store);
    throw error;
  }
}

function payRefunds(store: Store): void {
  const owed = refunds.get(store);
  if (!owed) return;
  store.writeDerived(() => {
    for (const refund of owed) refund();
  });
  refunds.delete(store);
}

/** Gives a step that turns what hooks have left into jobs. If it fails, the files wait for the next one. */
export function spoolTaker(store: Store, settings: Settings, onTaken: (projects: Set<number>) => void): () => void {
  let lastFailure: string | undefined;
  // Where no hook ever fires, nothing else takes the servers' log.
  tendMetrics(store, settings);
  return () => {
    try {
      if (spooled(settings.home).length > 0) onTaken(absorbSpool(store, settings));
      queueRetentionIfDue(store, settings);
      backUpIfDue(settings);
    } catch (error) {
      if (messageOf(error) !== lastFailure) traceFault(settings.home, "taking the spool", error);
      lastFailure = messageOf(error);
    }
  };
}

/** Runs the chores in this process, unless a worker is there to run them. */
export async function runChoresHere(
  store: Store,
  settings: Settings,
  onProgress: (left: number) => void,
): Promise<void> {
  absorbSpool(store, settings);
  queueRetentionIfDue(store, settings);
  using lock = await takeWorkerLock(settings.home);
  if (!lock) return;
  const giveWay = async (): Promise<void> => {};
  do onProgress(pendingJobs(store).chores);
  while (await runNextChore({ store, settings, giveWay }));
}
