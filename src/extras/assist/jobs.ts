import { conversationById } from "../../knowledge/sessions/conversations.ts";
import { logFault } from "../../knowledge/sessions/faults.ts";
import { enqueue, type JobContext, type JobHandler, PRIORITY } from "../../store/db/jobs.ts";

const DISTIL_JOB = "distil";
const POLL_MS = 100;

/** Queues only a conversation that hooks saw end, so that a backfill of old transcripts makes no model calls. */
export function queueDistilling(id: string, { store, settings }: JobContext): void {
  const conversation = settings.llm_uses.length > 0 ? conversationById(store, id) : undefined;
  if (!conversation?.seen_at || conversation.is_open || conversation.parent) return;
  store.writeDerived(() => enqueue(store, DISTIL_JOB, id, PRIORITY.withoutEmbedding));
}

export const ASSIST_JOBS: Record<string, JobHandler> = {
  async [DISTIL_JOB]({ target }, { store, settings, giveWay }) {
    const [{ distil, distilUses, hasUnreadMessages }, { orProblem }] = await Promise.all([
      import("./distil.ts"),
      import("../../models/llm/complete.ts"),
    ]);
    const conversation = conversationById(store, target);
    if (!conversation || distilUses(settings).length === 0 || !hasUnreadMessages({ store, settings }, target)) return;
    const reading = orProblem(distil(conversation, { store, settings, project: { seq: conversation.project } }));
    // Other conversations must be recorded while the model takes its time.
    while (!(await Promise.race([reading, Bun.sleep(POLL_MS)]))) await giveWay();
    // The failure is logged, not thrown: the call was already retried, and retrying the job would multiply the calls.
    const { problem } = await reading;
    if (problem) logFault(settings.home, "distilling a conversation", problem);
  },
};
