import type { SQLQueryBindings } from "bun:sqlite";
import { dirname } from "node:path";
import { randomId } from "../../../base/ids.ts";
import { removeOrphanedLog } from "../../../store/db/files.ts";
import { putInPlace } from "../../../store/db/flush.ts";
import { readMeta, writeMeta } from "../../../store/db/meta.ts";
import { backupFolder } from "../../../store/db/migrate.ts";
import { scratchFolder } from "../../../store/db/scratch.ts";
import { snapshot } from "../../../store/db/snapshot.ts";
import { openStore, type Store, storePath } from "../../../store/db/store.ts";
import { withoutTriggers } from "../../../store/db/triggers.ts";
import { reindexKeywords } from "../../../store/entries/rows.ts";
import { stopWorker } from "../../../store/ipc/client.ts";
import { repeatPurges } from "../../purge/destroy.ts";
import { backUp } from "./copies.ts";

/**
 * Makes the store hold what a checked copy holds, and gives the backup of what it held before. The rows are replaced
 * in one transaction, not the file, so that open agents carry on and no write of theirs lands in a file that is gone.
 */
export async function restoreFrom(store: Store, path: string): Promise<string> {
  const home = dirname(store.path);
  using scratch = scratchFolder(backupFolder(home));
  const staging = scratch.path;
  try {
    snapshot(path, storePath(staging));
    prepareCopy(staging, store);
    store.run("ATTACH ? AS copy", storePath(staging));
    try {
      return store.write(() => {
        const kept = backUp(store, undefined, "replaced");
        replaceRows(store);
        return kept.path;
      });
    } finally {
      store.run("DETACH copy");
    }
  } finally {
    // The worker still holds the old store's vectors in memory.
    await stopWorker(home);
  }
}

/** Makes a checked copy the store of a home that has none. No empty store stands there meanwhile, or after a failure. */
export async function installCopy(home: string, path: string): Promise<void> {
  await stopWorker(home);
  using scratch = scratchFolder(backupFolder(home));
  snapshot(path, storePath(scratch.path));
  {
    using copy = openStore(scratch.path, "write");
    // The copy may come from another machine, and sync tells machines apart by the device id, so it gets a new one.
    copy.write(() => writeMeta(copy, "device", randomId()));
    copy.db.run("PRAGMA journal_mode = DELETE");
  }
  removeOrphanedLog(storePath(home));
  putInPlace(storePath(scratch.path), storePath(home));
}

/** Migrates the copy, and carries over the live store's purges, pauses and device id so that a restore keeps them. */
function prepareCopy(staging: string, live: Store): void {
  using copy = openStore(staging, "write");
  const exclusions = live.rows<SQLQueryBindings[]>(
    `SELECT scope, iif(scope = 'project', (SELECT id FROM projects WHERE seq = target), target), reason, since, until
     FROM exclusions`,
  );
  copy.write(() => {
    writeMeta(copy, "device", readMeta(live, "device") ?? "");
    repeatPurges(live, copy);
    const sql = `INSERT OR REPLACE INTO exclusions SELECT ?1, target, ?3, ?4, ?5 FROM (
                   SELECT iif(?1 = 'project', (SELECT seq FROM projects WHERE id = ?2), ?2) AS target
                 ) WHERE target IS NOT NULL`;
    for (const exclusion of exclusions) copy.run(sql, ...exclusion);
  });
}

function replaceRows(store: Store): void {
  const tables = store.column<string>(
    "SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table' AND name NOT LIKE 'sqlite%'",
  );
  withoutTriggers(store, () => {
    for (const table of tables) {
      store.db.run(`DELETE FROM main."${table}"; INSERT INTO main."${table}" SELECT * FROM copy."${table}"`);
    }
  });
  reindexKeywords(store);
}
