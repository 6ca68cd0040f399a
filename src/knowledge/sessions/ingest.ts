import { resolve } from "node:path";
import { readerOf, transcriptKey } from "../../agents/history.ts";
import type { Batch } from "../../agents/transcripts/types.ts";
import { contentHash } from "../../base/ids.ts";
import { PRIORITY } from "../../store/db/jobs.ts";
import type { Store } from "../../store/db/store.ts";
import { GLOBAL } from "../../store/projects/projects.ts";
import { queueLearning } from "../rules/queue.ts";
import { archivedRows, dropArchived, type KeptRow, UNREAD } from "./archive.ts";
import { conversationById, ensureConversation, lineageOf } from "./conversations.ts";
import { HiddenValueFilter } from "./hidden/filter.ts";
import type { Scan } from "./hidden/scan.ts";
import { writeLedger } from "./ledger-entry.ts";
import { ensurePlace } from "./placing.ts";
import { recordBatch } from "./record-batch.ts";
import { stampOf } from "./stamp.ts";
import { visitsIn } from "./visits.ts";

export interface Source {
  client: string;
  path: string;
  /** The conversation's id, if a hook named it. That also marks the conversation as live, as opposed to backfilled. */
  conversation?: string;
  reasoning: boolean;
  metrics: boolean;
  /** Awaited after about each megabyte that is read. It is told what that step advanced. */
  onBatch(advanced: Partial<Advance>): unknown;
  preread?: Preread;
}

/** How far a transcript has come. It is first scanned for the values to hide, and then stored. */
export interface Advance {
  scannedBytes: number;
  storedBytes: number;
  messages: number;
}

/** A transcript that was scanned from its start, and is being read from there, elsewhere. */
export interface Preread {
  /** The file's stamp before either began. */
  stamp: string;
  scan: Scan;
  batches: AsyncIterable<Batch>;
}

export interface Ingested {
  messages: number;
  skippedLines: number;
  isUnknownFormat: boolean;
}

interface Progress {
  conversation: string;
  cursor: string | null;
  stamp: string | null;
  unknown_path: string | null;
}

/** Whether the file is as it was when last read to its end. */
export function isUpToDate(store: Store, client: string, path: string): boolean {
  const progress = progressOf(store, transcriptKey(client, path));
  return progress?.stamp === stampOf(client, path, Boolean(progress?.unknown_path));
}

/** Whether nothing of the file was ever stored. */
export function isUnread(store: Store, client: string, path: string): boolean {
  return progressOf(store, transcriptKey(client, path)) === undefined;
}

/** Stores what is new in a transcript. Each batch commits with its cursor, so a crash loses and repeats nothing. */
export async function ingest(store: Store, source: Source): Promise<Ingested> {
  const { client, path, reasoning } = source;
  const key = transcriptKey(client, path);
  // The stamps are taken before reading, so that anything appended meanwhile makes the file count as changed.
  const stamps = { known: stampOf(client, path, false), unknown: stampOf(client, path, true) };
  const before = progressOf(store, key);
  let id = source.conversation ?? before?.conversation;
  let saved = before?.cursor ?? null;
  const cursor = saved && id === before?.conversation ? JSON.parse(saved) : undefined;
  const result = { messages: 0, skippedLines: 0, isUnknownFormat: false };
  let isUnarchived: ((row: KeptRow) => boolean) | undefined;
  let filter: HiddenValueFilter | undefined;

  const reader = await readerOf(client);
  const preread = !cursor && source.preread?.stamp === stamps.known ? source.preread : undefined;
  const onScanned = (scannedBytes?: number): unknown => source.onBatch(scannedBytes ? { scannedBytes } : {});
  const filterOf = (conversation: string): HiddenValueFilter =>
    new HiddenValueFilter(store, { client, path, conversation }, reader.archive, onScanned, preread?.scan);
  for await (const read of preread?.batches ?? reader.read(path, { cursor, reasoning })) {
    result.skippedLines += read.skippedLines;
    if (read.format === "empty") continue;
    result.isUnknownFormat = read.format === "unknown";
    const conversation = identify(store, client, read, id ?? read.conversation?.id ?? key);
    id = conversation;
    filter ??= filterOf(conversation);
    const batch = await filter.hide(read);
    isUnarchived ??= cursor && !batch.restarted ? () => true : unarchivedTest(store, id);
    const visits = visitsIn(store, id, batch);
    const recording = { isLive: source.conversation !== undefined, isUnarchived, isMetered: source.metrics, visits };
    const isOvertaken = store.writeDerived(() => {
      if ((progressOf(store, key)?.cursor ?? null) !== saved || !conversationById(store, conversation)) return true;
      result.messages += recordBatch(store, conversation, batch, recording);
      // A later version may know the format, and must then start from the beginning.
      saved = result.isUnknownFormat ? null : JSON.stringify(batch.cursor);
      const unknownPath = result.isUnknownFormat ? path : null;
      store.run("INSERT OR REPLACE INTO transcripts VALUES (?, ?, ?, NULL, ?)", key, conversation, saved, unknownPath);
      return false;
    });
    if (isOvertaken) {
      // Another reader or a purge got in between two batches. Start again from the cursor that is stored now.
      const rest = await ingest(store, { ...source, preread: undefined });
      return { ...rest, messages: result.messages + rest.messages };
    }
    await source.onBatch({ messages: result.messages, storedBytes: batch.cursor.offset });
  }

  // Sweep even if there was no new batch: an earlier read may have been interrupted before its sweep.
  if (id) filter ??= filterOf(id);
  await filter?.sweep();
  store.writeDerived(() => {
    if (!id) return;
    if (before?.unknown_path && saved) dropArchived(store, id, ({ owners }) => owners.includes(UNREAD));
    writeLedger(store, lineageOf(store, id).at(-1) ?? id, source.conversation ? undefined : PRIORITY.bulk);
    queueLearning(store);
    const stamp = result.isUnknownFormat ? stamps.unknown : stamps.known;
    store.run("UPDATE transcripts SET stamp = ? WHERE key = ? AND cursor IS ?", stamp, key, saved);
  });
  return result;
}

function progressOf(store: Store, key: string): Progress | undefined {
  return store.get("SELECT * FROM transcripts WHERE key = ?", key);
}

/** Creates the rows of the conversation and its parent if they are missing, and returns the id. */
function identify(store: Store, client: string, { conversation }: Batch, id: string): string {
  if (conversationById(store, id)) return id;
  const { cwd, relation, parentId, remote } = conversation ?? {};
  const parent = (relation === "subagent" && parentId !== id && parentId) || null;
  const { project, root } =
    (parent && conversationById(store, parent)) ||
    (cwd ? ensurePlace(store, resolve("/", cwd), remote) : { project: GLOBAL, root: "/" });
  store.writeDerived(() => {
    if (parent) ensureConversation(store, { id: parent, client, project, root, parent: null });
    ensureConversation(store, { id, client, project, root, parent });
  });
  return id;
}

function unarchivedTest(store: Store, conversation: string): (row: KeptRow) => boolean {
  const held = new Set(archivedRows(store, conversation).map(({ json }) => contentHash(json)));
  return ({ json }) => held.size === 0 || !held.has(contentHash(json));
}
