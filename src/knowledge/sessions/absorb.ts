import { existsSync } from "node:fs";
import { transcriptKey } from "../../agents/history.ts";
import { type EventName, storedName } from "../../agents/hooks/events.ts";
import { agentNamed } from "../../agents/registry.ts";
import type { Settings } from "../../base/settings.ts";
import { enqueue, PRIORITY } from "../../store/db/jobs.ts";
import type { Store } from "../../store/db/store.ts";
import { underGitConfig } from "../../store/projects/git-config.ts";
import { queueIndex } from "../code/queue.ts";
import { queueChecks } from "../rules/queue.ts";
import { queueSharedNotes } from "../shared/queue.ts";
import { BACKFILL_JOB, isCaptureQueued, queueCapture } from "./capture-queue.ts";
import { type ConversationRow, conversationById, ensureConversation, isRunning } from "./conversations.ts";
import { excludePrompt, isConversationForgotten, noteHooksOff, noteHooksOn } from "./exclusions.ts";
import { logFault } from "./faults.ts";
import { meterHook } from "./metrics/calls.ts";
import { maintainMetrics } from "./metrics/upkeep.ts";
import { ensurePlace, type Placed } from "./placing.ts";
import { type HookRecord, readSpooled, readSpooledBackfill, spooled, unspool } from "./spool.ts";
import { isStoreFailure } from "./store-failure.ts";

const OPENING: EventName[] = ["start", "prompt"];
const TURN_ENDING: EventName[] = ["turn-end", "end"];
const CAPTURING: EventName[] = [...TURN_ENDING, "compaction", "subagent-end"];
const INDEXING: EventName[] = ["start", "turn-end", "compaction"];

/**
 * Moves the spool's records into the store, and returns the projects in which a prompt is likely soon. A file is
 * deleted only after its record is committed, and applying a record twice does no harm.
 */
export function absorbSpool(store: Store, settings: Settings): Set<number> {
  const active = new Set<number>();
  for (const path of spooled(settings.home)) {
    const record = readSpooled(path);
    const backfill = readSpooledBackfill(path);
    try {
      if (backfill) {
        store.write(() => enqueue(store, BACKFILL_JOB, JSON.stringify(backfill), PRIORITY.withoutEmbedding));
      } else if (record?.off) {
        store.write(() => existsSync(path) && absorbOff(store, record));
        if (record.reading) countPaused(store, settings, record);
      } else if (record) {
        const place = placeOf(store, record);
        store.writeDerived(() => existsSync(path) && absorb(store, settings, record, place));
        if (OPENING.includes(record.event)) active.add(place.project);
      }
    } catch (error) {
      if (isStoreFailure(error)) throw error;
      // A record that fails is logged and dropped. Left in the spool, it would block every later one.
      logFault(settings.home, "taking the spool", error);
    }
    unspool(path);
  }
  maintainMetrics(store, settings);
  return active;
}

/** Not for use in a transaction, as it may run git. */
function placeOf(store: Store, { parent, conversation, cwd }: HookRecord): Placed {
  return conversationById(store, parent ?? conversation) ?? ensurePlace(store, cwd);
}

/** A paused conversation's transcript is still read for its token counts. The exclusions keep its words out. */
function countPaused(store: Store, settings: Settings, record: HookRecord): void {
  const top = record.parent ?? record.conversation;
  if (isConversationForgotten(store, top)) return;
  const place = placeOf(store, record);
  store.writeDerived(() => {
    noteConversation(store, record, place);
    meterHook(store, settings, record, place);
    if (CAPTURING.includes(record.event)) queueCapture(store, top);
  });
}

function noteConversation(store: Store, record: HookRecord, { project, root }: Placed): void {
  const { client, conversation: id, parent = null, transcript = null } = record;
  ensureConversation(store, { id: parent ?? id, client, project, root, parent: null });
  if (parent) ensureConversation(store, { id, client, project, root, parent });
  store.run("UPDATE conversations SET path = coalesce(?, path) WHERE id = ?", transcript, id);
}

function absorb(store: Store, settings: Settings, record: HookRecord, { project, root }: Placed): void {
  const { event, at, conversation: id, parent } = record;
  const top = parent ?? id;
  noteConversation(store, record, { project, root });
  meterHook(store, settings, record, { project, root });
  const isOpen = event === "end" ? 0 : OPENING.includes(event) ? 1 : null;
  store.run("UPDATE conversations SET seen_at = ?, is_open = coalesce(?, is_open) WHERE id = ?", at, isOpen, top);
  noteHooksOn(store, top, at);
  noteTranscript(store, record);
  noteInjections(store, record);
  if (CAPTURING.includes(event)) queueCapture(store, top);
  if (event === "start") captureAbandoned(store, settings, project);
  if (OPENING.includes(event)) queueSharedNotes(store, root);
  if (INDEXING.includes(event) && existsSync(`${record.cwd}/`)) {
    underGitConfig(record.gitConfig, () => {
      queueChecks(store, record.cwd);
      queueIndex(store, settings, record.cwd, { automatic: true });
    });
  }
}

function noteInjections(store: Store, { conversation, at, event, given = [], hashes = [] }: HookRecord): void {
  // An entry can be purged between the hook and now.
  const sql = `INSERT OR IGNORE INTO injections (conversation, at, event, entry, position, hash)
               SELECT ?, ?, ?, seq, ?, ? FROM entries WHERE seq = ?`;
  for (const [position, seq] of given.entries()) {
    store.run(sql, conversation, at, storedName(event), position, hashes[position] ?? null, seq);
  }
}

function absorbOff(store: Store, record: HookRecord): void {
  const { event, at, promptId } = record;
  const id = record.parent ?? record.conversation;
  const known = conversationById(store, id);
  // Exclude everything that is not yet recorded, except turns whose capture was queued while hooks were still on.
  const since = known ? 1 + Math.max(known.last_at, isCaptureQueued(store, id) ? known.seen_at : 0) : 0;
  noteHooksOff(store, id, since, TURN_ENDING.includes(event) ? at : null);
  // The payload at a conversation's end names the last prompt, which may have been before the pause.
  if (promptId && event === "prompt") excludePrompt(store, promptId);
  if (event === "end") store.run("UPDATE conversations SET is_open = 0 WHERE id = ?", id);
  noteTranscript(store, record);
}

/** Links the transcript to its conversation, so that a backfill uses the same conversation id as the hooks did. */
function noteTranscript(store: Store, { client, transcript, conversation }: HookRecord): void {
  if (!transcript || !agentNamed(client)?.history) return;
  const sql = "INSERT OR IGNORE INTO transcripts (key, conversation) VALUES (?, ?)";
  store.run(sql, transcriptKey(client, transcript), conversation);
}

/** Closes and captures conversations that went silent. A client killed in mid-turn fires no hook for that turn. */
function captureAbandoned(store: Store, { running_minutes }: Settings, project: number): void {
  for (const open of store.all<ConversationRow>("SELECT * FROM conversations WHERE project = ? AND is_open", project)) {
    if (isRunning(open, Math.max(running_minutes, 1))) continue;
    store.run("UPDATE conversations SET is_open = 0 WHERE id = ?", open.id);
    queueCapture(store, open.id);
  }
}
