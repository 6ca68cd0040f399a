import { count } from "../../base/text.ts";
import { absorbSpool } from "../../knowledge/sessions/absorb.ts";
import { waitingCaptures } from "../../knowledge/sessions/capture-queue.ts";
import { capture } from "../../knowledge/sessions/jobs.ts";
import { finishJob } from "../../store/db/jobs.ts";
import type { Context } from "../operation.ts";

/** Reads the queued transcripts now, since paused hooks start no worker to do it. This is safe while a worker runs. */
export async function catchUp({ store, settings, progress }: Context): Promise<void> {
  if (!store.writable || settings.mode !== "trusted") return;
  absorbSpool(store, settings);
  const jobs = waitingCaptures(store);
  for (const [index, job] of jobs.entries()) {
    const giveWay = async (): Promise<void> => progress(`${index + 1} of ${count(jobs.length, "conversation")}`);
    await capture(job, { store, settings, giveWay }).then(
      () => store.writeDerived(() => finishJob(store, job)),
      // A failed job stays queued, and the worker records its error.
      () => {},
    );
  }
}
