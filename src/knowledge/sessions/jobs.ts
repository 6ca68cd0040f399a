import { historyOf, locateTranscript } from "../../agents/history.ts";
import { agentNamed } from "../../agents/registry.ts";
import type { Job, JobContext, JobHandler } from "../../store/db/jobs.ts";
import { CAPTURE_JOB } from "./capture-queue.ts";
import { type ConversationRow, conversationById, familyOf } from "./conversations.ts";
import { isProjectDisabled } from "./disabled-projects.ts";
import { ingest, isUpToDate } from "./ingest.ts";
import { isMetered } from "./metrics/calls.ts";
import { applyRetention, RETENTION_JOB } from "./retention.ts";

export const SESSION_JOBS: Record<string, JobHandler> = {
  [CAPTURE_JOB]: capture,
  // Migration 13 queues this job.
  revisit: async (_job, context) => (await import("./hidden/revisit.ts")).revisitConversations(context),
  // Migration 16 queues one of these for each conversation.
  mend: async (job, context) => (await import("./mend/mend.ts")).mendConversation(job, context),
  [RETENTION_JOB]: (_job, context) => applyRetention(context),
};

export async function capture({ target }: Job, { store, settings, giveWay }: JobContext): Promise<void> {
  const metrics = settings.metrics || isMetered(store, target);
  await untilWritten(conversationById(store, target));
  for (const id of familyOf(store, target)) {
    const { client, project, path: named } = conversationById(store, id) ?? {};
    if (project !== undefined && isProjectDisabled(settings, store, project)) continue;
    // A conversation in which nothing was said has no file.
    const path = client && named && locateTranscript(client, named);
    if (!client || !path) continue;
    const source = { client, reasoning: settings.keep_reasoning, metrics, onBatch: giveWay };
    const subagents = historyOf(client).findSubagents?.(path) ?? [];
    const sources = [{ ...source, path, conversation: id }, ...subagents.map((path) => ({ ...source, path }))];
    for (const each of sources) if (!isUpToDate(store, client, each.path)) await ingest(store, each);
  }
}

async function untilWritten(conversation: ConversationRow | undefined): Promise<void> {
  const lag = conversation && agentNamed(conversation.client)?.history?.writeLagMs;
  if (lag) await Bun.sleep(Math.max(0, Math.min(lag, conversation.seen_at + lag - Date.now())));
}
