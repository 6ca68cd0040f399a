// Applies today's reading of a transcript to a conversation that an older version recorded.
import { agentNamed } from "../../../agents/registry.ts";
import { isFromHost, parsePrompt } from "../../../agents/transcripts/client-text.ts";
import type { Batch, Occurrence } from "../../../agents/transcripts/types.ts";
import { type Job, type JobContext, PRIORITY } from "../../../store/db/jobs.ts";
import type { Store } from "../../../store/db/store.ts";
import { queueLearning } from "../../rules/queue.ts";
import { archivedRows, archiveRows, dropArchive, type KeptRow } from "../archive.ts";
import { type ConversationRow, conversationById } from "../conversations.ts";
import { isProjectDisabled } from "../disabled-projects.ts";
import { writeLedger } from "../ledger-entry.ts";
import { type Fact, type LedgerFacts, parseFacts } from "../ledger-facts.ts";
import { queueJoining } from "../placing.ts";
import { exclusionsOf, isScripted } from "../record-batch.ts";
import { BatchSorter } from "../sort-batch.ts";
import { type Visits, visitsIn } from "../visits.ts";
import { mendMessages } from "./messages.ts";
import { reread } from "./reread.ts";

export async function mendConversation(job: Job, context: JobContext): Promise<void> {
  const { store, settings } = context;
  const before = conversationById(store, job.target);
  if (!before || !agentNamed(before.client)?.history || isProjectDisabled(settings, store, before.project)) return;
  const batch = await reread(before, context);
  const visits = batch ? visitsIn(store, before.id, batch) : new Map();
  const isOvertaken = store.writeDerived(() => {
    const conversation = conversationById(store, before.id);
    if (conversation?.last_at !== before.last_at) return true;
    if (batch?.format === "known") mend(store, conversation, batch, visits);
    else dropClientFacts(store, conversation);
    writeLedger(store, conversation.id, PRIORITY.bulk);
    queueLearning(store);
    return false;
  });
  if (isOvertaken) await mendConversation(job, context);
}

function mend(store: Store, stored: ConversationRow, batch: Batch, visits: Visits): void {
  const { id, last_at, expired_at, ledger } = stored;
  const conversation: ConversationRow = { ...stored, is_scripted: isScripted(store, stored, batch) };
  // The lists stay, since subagents add to them. So does all that came from messages which retention has removed.
  const facts = {
    ...parseFacts(ledger),
    ...(expired_at === 0 && { goal: [], asked: [], said: [], open: [], parted: [] }),
  };
  const isSwitchedOff = exclusionsOf(store, conversation, visits);
  // What was never recorded is for hooks or a backfill to bring.
  const isExcluded = (what: Occurrence): boolean => what.at > last_at || isSwitchedOff(what);
  const sorter = new BatchSorter(store, conversation, facts, { visits, isAnew: true });
  sorter.sort(batch, isExcluded);

  const dropped = mendMessages(store, id, sorter.drafts);
  const archived = replaceArchive(store, id, sorter.archive, dropped);
  store.run(
    `UPDATE conversations SET is_scripted = ?2, ledger = ?3, bytes = iif(bytes > 0, ?4 + (
       SELECT total(length(CAST(text AS BLOB))) FROM entries WHERE session = ?1 AND kind = 'message'
     ), 0) WHERE id = ?1`,
    id,
    conversation.is_scripted,
    ledger && JSON.stringify(withoutClientFacts(facts)),
    archived,
  );
  queueJoining(store, conversation.root, batch.conversation?.remote);
}

/** Keeps the old rows that the new ones do not replace, such as those of forgotten messages. Returns the size. */
function replaceArchive(store: Store, id: string, rows: KeptRow[], dropped: Set<string>): number {
  const positions = new Map(rows.flatMap(({ owners }, index) => owners.map((owner) => [owner, index] as const)));
  const leftAfter = new Map<number, KeptRow[]>();
  let position = -1;
  for (const row of archivedRows(store, id)) {
    const [owner = ""] = row.owners;
    if (positions.has(owner)) position = positions.get(owner) ?? position;
    else if (!dropped.has(owner)) leftAfter.getOrInsert(position, []).push(row);
  }
  dropArchive(store, id);
  const all = [...(leftAfter.get(-1) ?? []), ...rows.flatMap((row, index) => [row, ...(leftAfter.get(index) ?? [])])];
  return archiveRows(store, id, all);
}

/** A ledger outlives its messages and their archive. */
function dropClientFacts(store: Store, { id, ledger }: ConversationRow): void {
  const facts = ledger && JSON.stringify(withoutClientFacts(parseFacts(ledger)));
  store.run("UPDATE conversations SET ledger = ? WHERE id = ?", facts, id);
}

function withoutClientFacts(facts: LedgerFacts): LedgerFacts {
  // A fact is clipped, so a preamble in it has lost its closing tag.
  const isTyped = ({ text }: Fact): boolean => !isFromHost(text) && parsePrompt(text).typed !== "";
  return { ...facts, goal: facts.goal.filter(isTyped), asked: facts.asked.filter(isTyped) };
}
