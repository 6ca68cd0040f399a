import { UserError } from "../../base/errors.ts";
import type { Settings } from "../../base/settings.ts";
import { MAX_ATTEMPTS, pendingJobs } from "../../store/db/jobs.ts";
import { readMeta } from "../../store/db/meta.ts";
import type { Store } from "../../store/db/store.ts";
import type { Entry } from "../../store/entries/entry.ts";
import { EMBED_JOB } from "../../store/entries/rows.ts";
import { wakeWorker, workerClient } from "../../store/ipc/client.ts";
import type { ControlCalls } from "../../store/ipc/protocol.ts";
import { findModel, isInstalled, modelKey } from "./models.ts";

const POLL_MS = 100;
const WORKER_WAIT_MS = 60_000;
/** How long the queue may stand still, with the worker reporting a problem, before waiting is given up. */
const STALLED_MS = 5000;

export function hasModel(settings: Settings): boolean {
  return isInstalled(settings.models, findModel(settings.model));
}

/** True from a change of model until the worker has loaded the new one and queued the re-embedding. */
export function isModelChanging(store: Store, settings: Settings): boolean {
  const stored = readMeta(store, "model");
  return stored !== undefined && stored !== modelKey(findModel(settings.model));
}

/** Wakes the worker if a model is installed. Without one, embedding jobs stay queued and need no worker. */
export async function wakeForEmbedding(settings: Settings): Promise<void> {
  if (hasModel(settings)) await wakeWorker(settings);
}

/** Returns once no job that can run is pending, or with `entry`, once that one can be found by meaning. */
export async function waitForJobs(
  store: Store,
  settings: Settings,
  onProgress: (left: number) => void,
  entry?: Entry["id"],
): Promise<void> {
  let last = { left: 0, at: Date.now() };
  for (;;) {
    const change = Number(isModelChanging(store, settings));
    const { total, withoutEmbedding } = entry ? embeddingOf(store, entry) : pendingJobs(store);
    const left = hasModel(settings) ? total + change : withoutEmbedding;
    if (left === 0) return;
    onProgress(left);
    const { problem } = await workerClient<ControlCalls>(settings, WORKER_WAIT_MS).wake();
    if (left !== last.left || !problem) last = { left, at: Date.now() };
    if (Date.now() - last.at > STALLED_MS)
      throw new UserError(`The text is stored, but its jobs cannot run: ${problem}`);
    await Bun.sleep(left > 1000 ? 5 * POLL_MS : POLL_MS / 4);
  }
}

function embeddingOf(store: Store, id: Entry["id"]): ReturnType<typeof pendingJobs> {
  const sql = `SELECT count(*) FROM entries CROSS JOIN jobs ON jobs.kind = ? AND target = cast(entries.seq AS TEXT)
               WHERE id = ? AND attempts < ?`;
  return { total: store.value<number>(sql, EMBED_JOB, id, MAX_ATTEMPTS) ?? 0, withoutEmbedding: 0 };
}
