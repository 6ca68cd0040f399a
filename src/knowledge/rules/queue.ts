import { enqueue, PRIORITY } from "../../store/db/jobs.ts";
import type { Store } from "../../store/db/store.ts";

export const LEARN_JOB = "learn-rules";

export function queueLearning(store: Store): void {
  enqueue(store, LEARN_JOB, "", PRIORITY.withoutEmbedding);
}
