import { Database } from "bun:sqlite";
import { statSync } from "node:fs";
import { join } from "node:path";
import { codeOf, UserError } from "../../base/errors.ts";
import { randomId } from "../../base/ids.ts";
import { oneLine } from "../../base/text.ts";
import { setAside, sideFiles } from "../../store/db/files.ts";
import { putInPlace } from "../../store/db/flush.ts";
import { readMeta, writeMeta } from "../../store/db/meta.ts";
import { backupFolder } from "../../store/db/migrate.ts";
import { MIGRATIONS } from "../../store/db/migrations.ts";
import { scratchFolder } from "../../store/db/scratch.ts";
import { snapshot } from "../../store/db/snapshot.ts";
import { openStore, type Store, storePath } from "../../store/db/store.ts";
import { withoutTriggers } from "../../store/db/triggers.ts";
import { stopWorker } from "../../store/ipc/client.ts";
import { repeatPurges } from "../purge/destroy.ts";
import { type Backup, datedName, listBackups } from "./backup/copies.ts";
import { requireSoundCopy } from "./backup/soundness.ts";
import { isDamage } from "./damage.ts";
import { DamagedStore } from "./damaged-store.ts";
import { indexedEntries, recoverFromHistory } from "./history.ts";
import { queueRebuildJobs, rebuildCatalog, repairReferences } from "./rebuild.ts";
import { copyFromBackup, copyFromDamagedStore, keptTables } from "./salvage.ts";

/** The counts are of entries, without chunks of code. */
export interface Repaired {
  /** The folder with the original's files. */
  kept: string;
  from_store: number;
  from_backup: number;
  from_history: number;
  /** The ids of the recovered entries whose text could not be checked against a hash. */
  doubtful: string[];
  /** How many entries were lost, or null if too little could be read to tell. */
  lost: number | null;
  /** The tables that could not be read whole. */
  damaged_tables: string[];
  backup: Backup | null;
}

type Progress = (message: string) => void;

/** Builds a new store beside the old one, and changes nothing until that is whole. */
export async function repairStore(home: string, progress: Progress): Promise<Repaired> {
  const path = storePath(home);
  await stopWorker(home);
  using _lock = lockOutWriters(path);
  using scratch = scratchFolder(backupFolder(home));
  const mended = join(scratch.path, "mended");
  progress("Copying the store");
  copyFiles([path, ...sideFiles(path)], scratch.path);

  let outcome: Omit<Repaired, "kept">;
  {
    using damagedStore = new DamagedStore(storePath(scratch.path));
    const damaged = copyRows(damagedStore, mended, progress);
    using store = openStore(mended, "write");
    outcome = salvage(store, damagedStore, damaged ?? keptTables(store), home, scratch.path, progress);
    // Leaving WAL mode puts the whole store in one file, which can then be moved into place.
    store.db.run("PRAGMA journal_mode = DELETE");
  }
  const kept = setAside(path, datedName("damaged"));
  putInPlace(storePath(mended), path);
  return { kept, ...outcome };
}

/**
 * Makes a store of the damaged store's own schema in `folder`, so that opening it then migrates the rows like any others.
 * Gives the tables of which rows may be missing, or nothing if the file is no store of ours.
 */
function copyRows(damagedStore: DamagedStore, folder: string, progress: Progress): string[] | undefined {
  if (damagedStore.version === undefined) return undefined;
  using store = openStore(folder, "write", MIGRATIONS.slice(0, damagedStore.version));
  return store.write(() => {
    store.run("DELETE FROM meta");
    return withoutTriggers(store, () => copyFromDamagedStore(store, damagedStore, progress));
  });
}

function salvage(
  store: Store,
  damagedStore: DamagedStore,
  damaged: string[],
  home: string,
  scratch: string,
  progress: Progress,
): Omit<Repaired, "kept"> {
  const entries = (): number => store.value<number>("SELECT count(*) FROM main.entries") ?? 0;
  const from_store = entries();
  store.db.run("CREATE TEMP TABLE intact AS SELECT seq FROM entries");

  progress("Looking for a backup");
  const backup = damaged.length > 0 ? attachBackup(store, home, join(scratch, "backup")) : null;
  if (backup) {
    store.write(() => withoutTriggers(store, () => copyFromBackup(store, damaged)));
    store.db.run("DETACH backup");
  }
  const from_backup = entries() - from_store;

  progress("Rebuilding the indexes");
  return store.write(() => {
    writeMeta(store, "device", readMeta(store, "device") ?? randomId());
    // No entry's `seq` may be reused, since a spooled record or a client may still hold it.
    const [{ seq: highest } = {}] = damagedStore.all("SELECT seq FROM sqlite_sequence WHERE name = 'entries'");
    reserveNumbers(store, Number(highest) || 0);
    rebuildCatalog(store);
    const indexedBySeq = indexedEntries(damagedStore);
    const doubtful = withoutTriggers(store, () => recoverFromHistory(store, indexedBySeq, "temp.intact"));
    const from_history = entries() - from_store - from_backup;
    const known = [...indexedBySeq].filter(([, { isCode }]) => !isCode);
    const missing = known.filter(([seq]) => !store.value("SELECT 1 FROM entries WHERE seq = ?", seq)).length;
    const lost = !damaged.includes("entries") ? 0 : known.length > 0 ? missing : null;
    rebuildCatalog(store);
    repairReferences(store);
    repeatPurges(store, store);
    const purged = from_store + from_backup + from_history - entries();
    queueRebuildJobs(store, { rereadTranscripts: damaged.includes("entries") });
    return {
      from_store,
      from_backup: Math.max(0, from_backup - purged),
      from_history,
      doubtful,
      lost,
      damaged_tables: damaged,
      backup,
    };
  });
}

function reserveNumbers(store: Store, highest: number): void {
  const used = "SELECT seq FROM entries UNION ALL SELECT entry FROM revisions UNION ALL SELECT ?";
  store.run("DELETE FROM sqlite_sequence WHERE name = 'entries'");
  store.run(`INSERT INTO sqlite_sequence SELECT 'entries', max(seq) FROM (${used}) WHERE seq < 1 << 40`, highest);
}

/** The newest backup that is sound and of this same store, brought up to date and attached as `backup`. */
function attachBackup(store: Store, home: string, staging: string): Backup | null {
  for (const backup of listBackups(home)) {
    try {
      requireSoundCopy(backup.path, home);
    } catch (error) {
      if (error instanceof UserError) continue;
      throw error;
    }
    const folder = `${staging}-${randomId()}`;
    snapshot(backup.path, storePath(folder));
    openStore(folder, "write").close();
    store.run("ATTACH ? AS backup", storePath(folder));
    // Rows refer to entries by `seq`, so a backup is usable only if most `seq` values name the same entry in both.
    const sql = "SELECT avg(ours.id = theirs.id) FROM main.entries AS ours JOIN backup.entries AS theirs USING (seq)";
    if ((store.value<number>(sql) ?? 1) > 0.5) return backup;
    store.db.run("DETACH backup");
  }
  return null;
}

/**
 * Takes the write lock, since a save after the copy would be acknowledged and then lost. Returns undefined for a file
 * too damaged to lock, which nobody can write to either.
 */
function lockOutWriters(path: string): Database | undefined {
  if (statSync(path).size === 0) return undefined;
  const db = new Database(path, { readwrite: true });
  try {
    db.run("PRAGMA busy_timeout = 30000; BEGIN IMMEDIATE");
    return db;
  } catch (error) {
    db.close();
    // The file's permissions were checked, so it is its header that makes it read-only.
    if (!isDamage(error) && codeOf(error) !== "SQLITE_READONLY") throw error;
    return undefined;
  }
}

/** Copies with `cp`, since opening and closing the store's files in this process would drop its lock. */
function copyFiles(files: string[], folder: string): void {
  const { success, stderr } = Bun.spawnSync(["cp", ...files, folder]);
  if (!success) throw new UserError(`The store could not be copied (${oneLine(String(stderr))}). Nothing was changed.`);
}
