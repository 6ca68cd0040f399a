// Reads a recorded conversation again, whole: from its transcript if that is safe, and otherwise from the archive.
import { locateTranscript, readerOf } from "../../../agents/history.ts";
import type { Batch, Cursor } from "../../../agents/transcripts/types.ts";
import type { JobContext } from "../../../store/db/jobs.ts";
import type { Store } from "../../../store/db/store.ts";
import { archivedRows, UNREAD } from "../archive.ts";
import type { ConversationRow } from "../conversations.ts";
import { HiddenValueFilter } from "../hidden/filter.ts";
import { relatedConversations } from "../hidden/related.ts";

/** Undefined if nothing is left to read. */
export async function reread(conversation: ConversationRow, context: JobContext): Promise<Batch | undefined> {
  const { store, giveWay } = context;
  const { id, client } = conversation;
  const reader = await readerOf(client);
  const path = await intactTranscript(store, conversation);
  if (!path) {
    const rows = [...archivedRows(store, id)].filter(({ owners }) => !owners.includes(UNREAD));
    return reader.readArchive(rows.map(({ json }) => json));
  }
  const filter = new HiddenValueFilter(store, { client, path, conversation: id }, reader.archive, giveWay);
  const batches: Batch[] = [];
  for await (const batch of reader.read(path)) {
    batches.push(await filter.hide(batch));
    await giveWay();
  }
  await filter.sweep();
  const last = batches.at(-1);
  if (last?.format !== "known") return undefined;
  return {
    ...last,
    turns: batches.flatMap(({ turns }) => turns),
    events: batches.flatMap(({ events }) => events),
    archive: batches.flatMap(({ archive, format }) => (format === "known" ? archive : [])),
  };
}

/** The transcript, if it still has all that was recorded from it, and all that must be hidden in it can be known. */
async function intactTranscript(
  store: Store,
  { id, client, path: named }: ConversationRow,
): Promise<string | undefined> {
  const scans = "SELECT path FROM transcript_scans WHERE conversation = ?";
  const paths = [named, ...store.column<string>(scans, id)];
  const path = paths.map((each) => each && locateTranscript(client, each)).find(Boolean);
  if (!path) return undefined;
  const holding = `SELECT path FROM transcript_scans
                   WHERE conversation IN (SELECT value FROM json_each(?)) AND json_array_length(progress, '$.rows') > 0`;
  const related = store.column<string>(holding, JSON.stringify(relatedConversations(store, [id])));
  if (related.some((each) => !locateTranscript(client, each))) return undefined;
  const saved = store.value<string>("SELECT cursor FROM transcripts WHERE conversation = ? AND cursor IS NOT NULL", id);
  const cursor: Cursor | undefined = saved ? JSON.parse(saved) : undefined;
  for await (const { restarted } of cursor ? (await readerOf(client)).read(path, { cursor }) : []) {
    return restarted ? undefined : path;
  }
  return path;
}
