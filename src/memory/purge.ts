import { Database } from "bun:sqlite";
import { existsSync, readdirSync, rmSync, statSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { codeOf, UserError } from "../base/errors.ts";
import { compactKeywords } from "../catalog/keyword-index.ts";
import { withCollaborationNotes } from "../collab/upkeep.ts";
import { conversationById } from "../sessions/conversations.ts";
import { withNarratives } from "../sessions/narratives.ts";
import { disown, purgeCopies } from "../sessions/scrub.ts";
import { damagedStores } from "../store/files.ts";
import { backupFolder } from "../store/migrate.ts";
import { removeScratch } from "../store/scratch.ts";
import { Store } from "../store/store.ts";
import { dropSyncCache } from "../sync/cache.ts";
import { refuseChunk } from "./edit.ts";
import type { Draft } from "./entry.ts";
import { entriesBySeq } from "./lookup.ts";
import { refuseShared, revisionsOf } from "./revisions.ts";
import { deleteEntries, hashOf } from "./rows.ts";

/** Destroys entries with their history, and leaves their text nowhere under the home. */
export function purgeEntries(store: Store, seqs: number[]): void {
  destroy(store, seqs);
  dropSyncCache(dirname(store.path));
  const unreadable = purgeBackups(store);
  emptyWriteAheadLog(store);
  if (unreadable.length === 0) return;
  throw new UserError(
    `The purge is done, but did not reach ${unreadable.join(", ")}, which cannot be read. Delete that.`,
  );
}

/** Destroys in a copy of the store all that was purged from the store itself. */
export function repeatPurges(store: Store, copy: Store): void {
  copy.write(() => {
    for (const stone of store.rows<[string, number, number]>("SELECT id, hash, purged_at FROM tombstones")) {
      copy.run("INSERT OR IGNORE INTO tombstones VALUES (?, ?, ?)", ...stone);
    }
    copy.run("DELETE FROM facts WHERE id IN (SELECT id FROM tombstones)");
    const purged = "FROM entries WHERE id IN (SELECT id FROM tombstones) AND shared IS NULL";
    const sessions = copy.column<string>(`SELECT DISTINCT session ${purged} AND session IS NOT NULL`);
    const seqs = copy.column<number>(`SELECT seq ${purged}`);
    if (seqs.length > 0) destroy(copy, seqs);
    // A conversation that was purged whole takes its transcript's copy with it.
    for (const id of sessions) {
      if (conversationById(copy, id) && !conversationById(store, id)) disown(copy, id, { purge: true });
    }
  });
}

function destroy(store: Store, seqs: number[]): void {
  store.write(() => {
    const entries = entriesBySeq(store, withNarratives(store, withCollaborationNotes(store, seqs))).map(refuseChunk);
    for (const entry of entries) {
      // A copy whose file is gone is archived, and nothing would bring it back.
      if (entry.state === "active") refuseShared(entry);
      const wordings = [entry, ...revisionsOf(store, entry).map(({ content }) => ({ ...entry, ...content }))];
      for (const wording of wordings) {
        store.run("INSERT OR IGNORE INTO tombstones VALUES (?, ?, ?)", entry.id, hashOf(wording), Date.now());
      }
    }
    deleteEntries(store, entries);
    purgeCopies(store, entries);
    compactKeywords(store);
  });
}

/** Whether an import would bring back what was purged. A message's words alone ("ok") do not identify it. */
export function wasPurged(store: Store, draft: Draft): boolean {
  const hash = draft.kind === "message" ? null : hashOf(draft);
  return store.value("SELECT 1 FROM tombstones WHERE id = ? OR hash = ?", draft.id ?? null, hash) !== undefined;
}

// `secure_delete` has zeroed the freed pages, but their earlier images are still in the log.
function emptyWriteAheadLog(store: Store): void {
  if (!store.get<{ busy: number }>("PRAGMA wal_checkpoint(TRUNCATE)")?.busy) return;
  throw new UserError(
    `The purge is done, but a long reader keeps old pages in ${store.path}-wal. They go when every client has closed.`,
  );
}

/** Gives the backups that cannot be read. */
function purgeBackups(store: Store): string[] {
  const folder = backupFolder(dirname(store.path));
  // First, so that a copy which is being made cannot be finished behind the listing.
  removeScratch(folder);
  const paths = (existsSync(folder) ? readdirSync(folder) : []).map((name) => join(folder, name));
  const unreadable = paths
    .filter((path) => path.endsWith(".sqlite3"))
    .filter((path) => {
      try {
        purgeBackup(store, path);
        return false;
      } catch (error) {
        if (error instanceof UserError || codeOf(error).startsWith("SQLITE")) return true;
        throw error;
      }
    });
  return [...unreadable, ...damagedStores(dirname(store.path))];
}

/** The rest of the backup stays, with its date. One of another schema cannot be edited, and is deleted. */
function purgeBackup(store: Store, path: string): void {
  const { atime, mtime } = statSync(path);
  using copy = new Store(new Database(path, { strict: true }), path, true, store.knownSchema);
  const sql = `SELECT 1 FROM json_each(?)
               WHERE value IN (SELECT id FROM entries) OR value IN (SELECT id FROM facts) LIMIT 1`;
  if (!copy.value(sql, store.value<string>("SELECT json_group_array(id) FROM tombstones") ?? "[]")) return;
  if (copy.schemaVersion() !== store.knownSchema) {
    rmSync(path);
    return;
  }
  copy.db.run("PRAGMA secure_delete = ON");
  repeatPurges(store, copy);
  utimesSync(path, atime, mtime);
}
