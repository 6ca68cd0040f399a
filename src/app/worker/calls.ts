import type { Settings } from "../../base/settings.ts";
import { type ClaimCalls, claimCalls } from "../../knowledge/claims/worker-calls.ts";
import type { ModelCalls } from "../../models/embed/worker-calls.ts";
import { type RecallCalls, recallCalls } from "../../search/recall/worker-calls.ts";
import type { Store } from "../../store/db/store.ts";
import type { ControlCalls, WorkerStatus } from "../../store/ipc/protocol.ts";
import type { Worker } from "./worker.ts";

/** Everything that the worker answers. Each subject declares its own part, since it cannot import this folder. */
export interface WorkerCalls extends ControlCalls, ModelCalls, ClaimCalls, RecallCalls {}

interface Lifecycle {
  /** Turns what hooks have left in the spool into jobs. */
  takeSpool(): void;
  leave(): void;
}

export function workerCalls(
  store: Store,
  settings: Settings,
  worker: Worker,
  { takeSpool, leave }: Lifecycle,
): WorkerCalls {
  // Recall is handed these functions themselves, where a caller in another process has a socket client.
  const direct: ModelCalls & ClaimCalls = { nearest: worker.nearest, rerank: worker.rerank, ...claimCalls(store) };
  const afterReply = async (work: () => void): Promise<WorkerStatus> => {
    setImmediate(work);
    return worker.status();
  };
  return {
    ...direct,
    ...recallCalls(store, settings, direct),
    status: async () => worker.status(),
    wake() {
      worker.scheduler.noteActivity();
      takeSpool();
      return afterReply(() => worker.runJobs());
    },
    warm: ({ project }) => afterReply(() => worker.warm(project)),
    stop: () => afterReply(leave),
  };
}
