import { dirname } from "node:path";
import { UserError } from "../../base/errors.ts";
import { oneLine } from "../../base/text.ts";
import { dropKept } from "../../knowledge/claims/checking/kept.ts";
import { entriesSharedAs, filesHolding, sharedIdByPrefix } from "../../knowledge/shared/holdings.ts";
import { emptyLog } from "../../store/db/empty-log.ts";
import { rowByPrefix } from "../../store/db/prefix.ts";
import type { Store } from "../../store/db/store.ts";
import { requireEntry } from "../../store/entries/lookup.ts";
import { destroyEntries, withRepeats } from "./destroy.ts";
import { type BackedUp, findInBackups, purgeBackups } from "./purge-backups.ts";
import { dropSyncCache } from "./sync-cache.ts";

/** Destroys entries with their history, and leaves their text nowhere under the home. */
export function purgeEntries(store: Store, seqs: number[]): void {
  destroyEntries(store, seqs);
  dropSyncCache(dirname(store.path));
  dropKept(dirname(store.path));
  const unreadable = purgeBackups(store);
  if (!emptyLog(store)) {
    throw new UserError(
      `The purge is done, but a long reader keeps old pages in ${store.path}-wal. They go when every client has closed.`,
    );
  }
  if (unreadable.length === 0) return;
  throw new UserError(
    `The purge is done, but did not reach ${unreadable.join(", ")}, which cannot be read. Delete that.`,
  );
}

/** Resolves the id given to a purge. Unlike other commands, a purge also accepts an id that is only in a backup. */
export function purgeTarget(store: Store, given: string): { id: string; seqs: number[]; backedUp?: BackedUp } {
  const isStored = rowByPrefix(store, "SELECT id FROM entries", given) !== undefined;
  const backedUp = isStored ? undefined : findInBackups(store, given);
  const id = isStored ? undefined : (backedUp?.id ?? sharedIdByPrefix(store, given));
  if (id) return { id, seqs: entriesSharedAs(store, backedUp?.shared ?? id), backedUp };
  const entry = requireEntry(store, given);
  return { id: entry.id, seqs: [entry.seq] };
}

/** Marks an entry that the store no longer has, so that the next purge takes it out of the backups. */
export function markPurged(store: Store, { id, hash, shared }: BackedUp): void {
  const sql = "INSERT OR IGNORE INTO tombstones VALUES (?1, ?3, ?4), (coalesce(?2, ?1), ?3, ?4)";
  store.write(() => store.run(sql, id, shared, hash, Date.now()));
}

/** A repository's files are the user's to change, so a purge that would leave the text in one is refused. */
export function refuseWhileShared(store: Store, seqs: number[]): void {
  const files = filesHolding(store, withRepeats(store, seqs)).map(oneLine);
  if (files.length === 0) return;
  const them = files.length === 1 ? "that file" : "those files";
  throw new UserError(
    `Nothing was purged, as the text is also shared in ${files.join(", ")}. Delete ${them}, and purge again.`,
  );
}
