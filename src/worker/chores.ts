import { messageOf } from "../base/errors.ts";
import type { Settings } from "../base/settings.ts";
import { countAttempt, failJob, finishJob, type Job, nextJobs, PRIORITY } from "../store/jobs.ts";
import type { Store } from "../store/store.ts";

export interface ChoreContext {
  store: Store;
  settings: Settings;
  /** To be awaited between steps of a few milliseconds, and never inside a transaction. */
  giveWay(): Promise<void>;
}

/** Must be safe to run twice: the worker can be killed before the job is ticked off. */
export type Chore = (job: Job, context: ChoreContext) => Promise<void>;

/** The jobs that need no model, by kind. */
const CHORES: Record<string, Chore> = {};

/** Runs the next chore, and says whether there was one. */
export async function runNextChore(context: ChoreContext): Promise<boolean> {
  const { store } = context;
  const [job] = nextJobs(store, PRIORITY.chore, 1);
  if (!job) return false;
  store.writeDerived(() => countAttempt(store, job));
  try {
    const chore = CHORES[job.kind];
    if (!chore) throw new Error(`this version does not know jobs of kind ${job.kind}`);
    await chore(job, context);
    store.writeDerived(() => finishJob(store, job));
  } catch (error) {
    store.writeDerived(() => failJob(store, job, messageOf(error)));
  }
  return true;
}
