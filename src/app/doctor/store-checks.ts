import { existsSync, statfsSync, statSync } from "node:fs";
import { messageOf } from "../../base/errors.ts";
import type { Finding } from "../../base/finding.ts";
import type { Settings } from "../../base/settings.ts";
import { byteSize, count } from "../../base/text.ts";
import { HOUR_MS, localMinute } from "../../base/time.ts";
import { hasHitFullDisk, hasUnreadTurns } from "../../knowledge/sessions/unread.ts";
import { hasModel } from "../../models/embed/queue.ts";
import { explainStoreError } from "../../store/db/errors.ts";
import { damagedStores, deletedError, wasDeleted } from "../../store/db/files.ts";
import { failedJobs, pendingJobs } from "../../store/db/jobs.ts";
import { isWritable, OutdatedStoreError, openStore, type Store, storePath } from "../../store/db/store.ts";
import { entriesOn, shelvesIn } from "../../store/indexes/shelves.ts";
import { adviceOnProjects } from "../../store/projects/advice.ts";
import { automaticBackups } from "../../transfer/repair/backup/schedule.ts";
import { repairReason } from "../../transfer/repair/damage.ts";
import { checkRecording } from "./hook-checks.ts";

const LITTLE_ROOM_BYTES = 20e6;
const NO_ROOM_BYTES = 1e6;
const REPAIR = "Run `moorline repair`, which keeps the original.";

export function checkStore(settings: Settings, hasWorker: boolean): Finding[] {
  const path = storePath(settings.home);
  if (wasDeleted(path)) return [{ name: "store", level: "FAIL", detail: deletedError(path).message }];
  if (!existsSync(path))
    return [{ name: "store", level: "INFO", detail: `${path} does not exist yet`, fix: "Run `moorline setup`." }];
  try {
    const need = repairReason(settings.home);
    if (need) return [{ name: "integrity", level: "FAIL", detail: `${path} ${need}`, fix: REPAIR }];
    using store = openStore(settings.home, "peek");
    store.db.run("PRAGMA busy_timeout = 5000");
    const schema: Finding = { name: "schema", level: "OK", detail: `version ${store.schemaVersion()}` };
    return [
      checkFile(store, settings),
      schema,
      { name: "integrity", level: "OK", detail: "no fault in its pages, its schema or its texts" },
      checkBackups(settings),
      checkQueue(store, settings),
      ...checkProjects(store),
      ...checkUnread(store, settings, hasWorker),
      ...checkRecording(store),
    ];
  } catch (error) {
    const detail = messageOf(explainStoreError(error, path));
    if (error instanceof OutdatedStoreError) return [{ name: "schema", level: "WARN", detail }];
    return [{ name: "store", level: "FAIL", detail }];
  }
}

function checkFile(store: Store, { home }: Settings): Finding {
  const megabytes = (statSync(store.path).size / 2 ** 20).toFixed(1);
  const entries = count(entriesOn(shelvesIn(store, {})), "entry", "entries");
  const engine = `SQLite ${store.value("SELECT sqlite_version()")}, ${store.value("PRAGMA journal_mode") === "wal" ? "wal" : "rollback"} journal`;
  const detail = `${store.path}: ${entries}, ${megabytes} MB, ${engine}`;
  if (!isWritable(store.path)) {
    return { name: "store", level: "WARN", detail: `${detail}; read-only from here`, fix: "Check its permissions." };
  }
  const free = freeBytes(home);
  if (free < LITTLE_ROOM_BYTES) {
    const room = `the disk is nearly full, with ${byteSize(free)} free`;
    return { name: "store", level: "WARN", detail: `${detail}; ${room}`, fix: "Free some space, or saves will fail." };
  }
  if (statSync(home).mode & 0o077) {
    return {
      name: "store",
      level: "WARN",
      detail: `${detail}; others can open its folder`,
      fix: `Run \`chmod 700 ${home}\`.`,
    };
  }
  return { name: "store", level: "OK", detail };
}

function checkBackups({ home, backup_hours, backups_kept }: Settings): Finding {
  const name = "backups";
  const [damaged] = damagedStores(home);
  if (damaged) {
    const detail = `${damaged} holds a store that was set aside, which no purge reaches`;
    return { name, level: "WARN", detail, fix: "Delete it once you are sure that nothing is missing." };
  }
  if (backups_kept === 0) return { name, level: "INFO", detail: "automatic backups are off" };
  const [newest] = automaticBackups(home);
  if (!newest)
    return { name, level: "INFO", detail: "no automatic one yet", fix: "`moorline backup --rotate` makes one." };
  const detail = `the last automatic one is of ${localMinute(newest.created_at)}`;
  const usedAt = statSync(storePath(home)).mtimeMs;
  if (usedAt - Date.parse(newest.created_at) < 2 * backup_hours * HOUR_MS) return { name, level: "OK", detail };
  return { name, level: "WARN", detail, fix: "Run `moorline backup --rotate`, which says why if it cannot." };
}

function checkProjects(store: Store): Finding[] {
  return adviceOnProjects(store).map(({ isLeak, detail, fix }) => ({
    name: "projects",
    level: isLeak ? "WARN" : "INFO",
    detail,
    fix,
  }));
}

function checkUnread(store: Store, { home }: Settings, hasWorker: boolean): Finding[] {
  const name = "recording";
  if (!hasUnreadTurns(store, home)) return [];
  const wasDiskFull = hasHitFullDisk(store, home);
  if (freeBytes(home) < (wasDiskFull ? LITTLE_ROOM_BYTES : NO_ROOM_BYTES)) {
    const detail = "the disk is full, so the latest turns of conversations are not stored yet";
    return [{ name, level: "FAIL", detail, fix: "Free some space, and they are read by themselves." }];
  }
  if (hasWorker && !wasDiskFull) return [];
  const detail = `the latest turns of conversations are not stored yet, as ${wasDiskFull ? "the disk was full" : "no worker is running"}`;
  return [{ name, level: "WARN", detail, fix: "The next hook or command has them read." }];
}

/** Free space, or 0 if the file system is out of inodes. One without an inode limit reports 0 for both inode counts. */
function freeBytes(folder: string): number {
  const { bavail, bsize, files, ffree } = statfsSync(folder);
  return files > 0 && ffree === 0 ? 0 : bavail * bsize;
}

function checkQueue(store: Store, settings: Settings): Finding {
  const failed = failedJobs(store);
  if (failed[0]) {
    const { kind, target, error } = failed[0];
    const detail = `${count(failed.length, "job")} gave up, such as ${kind} ${target}: ${error}`;
    return { name: "queue", level: "WARN", detail, fix: "Mend the cause, then run `moorline drain`." };
  }
  const { total } = pendingJobs(store);
  if (total === 0) return { name: "queue", level: "OK", detail: "empty" };
  const fix = hasModel(settings) ? "`moorline status --wait` sees them through." : "Embedding needs the model.";
  return { name: "queue", level: "INFO", detail: `${count(total, "job")} pending`, fix };
}
