import { Database } from "bun:sqlite";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { UserError } from "../base/errors.ts";
import { compactKeywords } from "../catalog/keyword-index.ts";
import { purgeCopies } from "../sessions/scrub.ts";
import { backupFolder } from "../store/migrate.ts";
import type { Store } from "../store/store.ts";
import { refuseChunk } from "./edit.ts";
import type { Draft } from "./entry.ts";
import { entriesBySeq } from "./lookup.ts";
import { revisionsOf } from "./revisions.ts";
import { deleteEntries, hashOf } from "./rows.ts";

/** Destroys entries with their history, and leaves their text nowhere in the store's files. */
export function purgeEntries(store: Store, seqs: number[]): void {
  const ids = store.write(() => {
    const entries = entriesBySeq(store, seqs).map(refuseChunk);
    for (const entry of entries) {
      const wordings = [entry, ...revisionsOf(store, entry).map(({ content }) => ({ ...entry, ...content }))];
      for (const wording of wordings) {
        store.run("INSERT OR IGNORE INTO tombstones VALUES (?, ?, ?)", entry.id, hashOf(wording), Date.now());
      }
    }
    deleteEntries(store, entries);
    purgeCopies(store, entries);
    compactKeywords(store);
    return entries.map(({ id }) => id);
  });
  removeBackupsHolding(dirname(store.path), ids);
  emptyWriteAheadLog(store);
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

function removeBackupsHolding(home: string, ids: string[]): void {
  const folder = backupFolder(home);
  const copies = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(".sqlite3")) : [];
  for (const path of copies.map((name) => join(folder, name))) {
    using copy = new Database(path, { readonly: true });
    const sql = "SELECT 1 FROM entries WHERE id IN (SELECT value FROM json_each(?))";
    if (copy.query(sql).get(JSON.stringify(ids))) rmSync(path);
  }
}
