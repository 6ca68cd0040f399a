import type { Settings } from "../../base/settings.ts";
import { DAY_MS } from "../../base/time.ts";
import { enqueue, type JobContext, PRIORITY } from "../../store/db/jobs.ts";
import { readMeta, writeMeta } from "../../store/db/meta.ts";
import type { Store } from "../../store/db/store.ts";
import { entriesBySeq } from "../../store/entries/lookup.ts";
import { deleteEntries } from "../../store/entries/rows.ts";
import { dropArchive } from "./archive.ts";
import { pruneMarks } from "./marks.ts";

export const RETENTION_JOB = "retention";

const BATCH_SIZE = 200;

/** Queues the retention job once a day, and whenever the limits have changed. */
export function queueRetentionIfDue(store: Store, { mode, retention_days, retention_mb }: Settings): void {
  const stamp = `${Math.floor(Date.now() / DAY_MS)} ${retention_days} ${retention_mb}`;
  if (mode !== "trusted" || readMeta(store, RETENTION_JOB) === stamp) return;
  if (!store.value("SELECT 1 FROM conversations WHERE bytes > 0 LIMIT 1")) return;
  store.writeDerived(() => {
    writeMeta(store, RETENTION_JOB, stamp);
    enqueue(store, RETENTION_JOB, "", PRIORITY.withoutEmbedding);
  });
}

/** A conversation that was last active before this time is dropped. 0 means no age limit. */
export function retentionCutoff({ retention_days }: Settings): number {
  return retention_days > 0 ? Date.now() - retention_days * DAY_MS : 0;
}

/**
 * Drops the messages and the archive of conversations that are over the age or size limit, the longest idle first.
 * Ledgers stay, and so does any message that was pinned or edited. Notes and imported chats are never touched.
 */
export async function applyRetention({ store, settings, giveWay }: JobContext): Promise<void> {
  pruneMarks(settings.home);
  // The size cap never drops the latest conversation, even if that alone exceeds it.
  const sql = `SELECT id FROM (
                 SELECT id, bytes, last_at AS active_at,
                        sum(bytes) OVER (ORDER BY last_at DESC, id) AS total
                 FROM conversations WHERE bytes > 0
               ) WHERE active_at BETWEEN 1 AND ?1 OR (?2 > 0 AND total > ?2 AND total > bytes)`;
  for (const id of store.column<string>(sql, retentionCutoff(settings), settings.retention_mb * 2 ** 20)) {
    while (store.writeDerived(() => expireSome(store, id))) await giveWay();
    await giveWay();
  }
}

/** Deletes one batch of a conversation's messages, and its archive after the last. Returns true while more remain. */
function expireSome(store: Store, conversation: string): boolean {
  const sql = `SELECT seq FROM entries WHERE session = ? AND kind = 'message' AND NOT pinned
               AND NOT EXISTS (SELECT 1 FROM revisions WHERE entry = entries.seq) LIMIT ${BATCH_SIZE}`;
  const seqs = store.column<number>(sql, conversation);
  deleteEntries(store, entriesBySeq(store, seqs));
  if (seqs.length === BATCH_SIZE) return true;
  dropArchive(store, conversation);
  store.run("UPDATE conversations SET bytes = 0, expired_at = last_at WHERE id = ?", conversation);
  return false;
}
