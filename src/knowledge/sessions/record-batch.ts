import { agentNamed } from "../../agents/registry.ts";
import type { Batch, Occurrence } from "../../agents/transcripts/types.ts";
import { MAX_LABEL_CHARS } from "../../base/limits.ts";
import { clip, oneLine } from "../../base/text.ts";
import { PRIORITY } from "../../store/db/jobs.ts";
import type { Store } from "../../store/db/store.ts";
import { insertEntries, updateEntries } from "../../store/entries/rows.ts";
import { archiveRows, type KeptRow } from "./archive.ts";
import { type ConversationRow, conversationById, lineageOf } from "./conversations.ts";
import { exclusionTest } from "./exclusions.ts";
import { hasFacts, parseFacts } from "./ledger-facts.ts";
import { meterBatch } from "./metrics/responses.ts";
import { queueJoining } from "./placing.ts";
import { BatchSorter } from "./sort-batch.ts";
import type { Visits } from "./visits.ts";

/** A live batch with at most this many messages is embedded ahead of any backlog. */
const MAX_URGENT_MESSAGES = 32;

export interface Recording {
  isLive: boolean;
  isMetered: boolean;
  visits: Visits;
  /** Whether the archive lacks a row. When a file is read again from its start, it has most of them. */
  isUnarchived(row: KeptRow): boolean;
}

/** Stores one batch within the caller's transaction, and gives the number of new messages. */
export function recordBatch(store: Store, id: string, batch: Batch, recording: Recording): number {
  const { isLive, isMetered, isUnarchived, visits } = recording;
  const lineage = lineageOf(store, id);
  const stored = conversationById(store, id) as ConversationRow;
  const stated = batch.conversation?.branch;
  const branch = stated ? clip(oneLine(stated), MAX_LABEL_CHARS) : stored.branch;
  const conversation: ConversationRow = { ...stored, branch, is_scripted: isScripted(store, stored, batch) };
  // What a subagent changes belongs in the ledger of the conversation that the user is in.
  const top = lineage.at(-1) ?? id;
  const facts = parseFacts(conversationById(store, top)?.ledger ?? null);
  const isExcluded = exclusionsOf(store, conversation, visits, batch.undatedUntil);

  const sorter = new BatchSorter(store, conversation, facts, { visits });
  sorter.sort(batch, isExcluded);
  if (isMetered) meterBatch(store, conversation, lineage, batch, sorter.traced);
  // Drop the pending calls of an excluded turn, or their text would be saved with the cursor.
  const { state } = batch.cursor;
  if (isExcluded(state)) state.pending = [];
  state.queued = state.queued?.filter((words) => !isExcluded(words));

  const drafts = [...sorter.drafts.values()];
  updateEntries(store, [...sorter.grown.values()]);
  insertEntries(store, drafts, isLive && drafts.length <= MAX_URGENT_MESSAGES ? PRIORITY.authored : PRIORITY.bulk);
  const archived = archiveRows(store, id, sorter.archive.filter(isUnarchived));
  const bytes = drafts.reduce((sum, { text }) => sum + Buffer.byteLength(text), archived);

  const { first, last } = sorter.span;
  const origin = (batch.conversation?.relation === "fork" && batch.conversation.parentId) || sorter.origin;
  store.run(
    `UPDATE conversations SET branch = ?, origin = coalesce(origin, ?), bytes = bytes + ?, last_at = max(last_at, ?),
     first_at = coalesce(first_at, ?), is_scripted = ? WHERE id = ?`,
    conversation.branch,
    origin,
    bytes,
    last,
    last > 0 ? first : null,
    conversation.is_scripted,
    id,
  );
  if (last > 0 && hasFacts(facts)) {
    store.run("UPDATE conversations SET ledger = ? WHERE id = ?", JSON.stringify(facts), top);
  }
  queueJoining(store, conversation.root, batch.conversation?.remote);
  return drafts.length;
}

/** A subagent is scripted if its parent is. */
export function isScripted(store: Store, { id, parent, client }: ConversationRow, { conversation }: Batch): 0 | 1 {
  if (agentNamed(client)?.history?.liesInProject) return 1;
  return (conversation?.isScripted ?? conversationById(store, parent ?? id)?.is_scripted) ? 1 : 0;
}

/** A test of whether something must stay out of the store. The pause of a project that is only visited counts too. */
export function exclusionsOf(
  store: Store,
  { id, project, expired_at }: ConversationRow,
  visits: Visits,
  undatedUntil?: number,
): (what: Pick<Occurrence, "at" | "promptId" | "cwd">) => boolean {
  const conversations = lineageOf(store, id);
  const testOf = (project: number): ReturnType<typeof exclusionTest> =>
    exclusionTest(store, { project, conversations }, undatedUntil);
  const own = testOf(project);
  const visited = new Map([...visits].map(([folder, project]) => [folder, testOf(project)]));
  return (what) => what.at <= expired_at || own(what) || (visited.get(what.cwd)?.(what) ?? false);
}
