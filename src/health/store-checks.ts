import { existsSync, statSync } from "node:fs";
import { messageOf } from "../base/errors.ts";
import type { Finding } from "../base/finding.ts";
import type { Settings } from "../base/settings.ts";
import { clip, count, oneLine } from "../base/text.ts";
import { entriesOn, shelvesIn } from "../catalog/shelves.ts";
import { hasModel } from "../ipc/queue.ts";
import { explainStoreError } from "../store/errors.ts";
import { failedJobs, pendingJobs } from "../store/jobs.ts";
import { isWritable, OutdatedStoreError, openStore, type Store, storePath } from "../store/store.ts";
import { checkRecording } from "./hook-checks.ts";

const DAMAGE_FIX =
  "Copy the home folder somewhere safe, save what can be read with `moorline export --all`, and import that into a new home.";

export function checkStore(settings: Settings): Finding[] {
  const path = storePath(settings.home);
  if (!existsSync(path))
    return [{ name: "store", level: "INFO", detail: `${path} does not exist yet`, fix: "Run `moorline setup`." }];
  try {
    using store = openStore(settings.home, "peek");
    store.db.run("PRAGMA busy_timeout = 5000");
    const schema: Finding = { name: "schema", level: "OK", detail: `version ${store.schemaVersion()}` };
    return [
      checkFile(store, settings),
      schema,
      checkIntegrity(store),
      checkQueue(store, settings),
      ...checkRecording(store),
    ];
  } catch (error) {
    const detail = messageOf(explainStoreError(error, path));
    if (error instanceof OutdatedStoreError) return [{ name: "schema", level: "WARN", detail }];
    if (!detail.includes("is damaged")) return [{ name: "store", level: "FAIL", detail }];
    return [{ name: "integrity", level: "FAIL", detail: detail.replace(/\. Keep .*/, ""), fix: DAMAGE_FIX }];
  }
}

function checkFile(store: Store, { home }: Settings): Finding {
  const megabytes = (statSync(store.path).size / 2 ** 20).toFixed(1);
  const entries = count(entriesOn(shelvesIn(store, {})), "entry", "entries");
  const engine = `SQLite ${store.value("SELECT sqlite_version()")}, ${store.value("PRAGMA journal_mode")} journal`;
  const detail = `${store.path}: ${entries}, ${megabytes} MB, ${engine}`;
  if (!isWritable(store.path)) {
    return { name: "store", level: "WARN", detail: `${detail}; read-only from here`, fix: "Check its permissions." };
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

function checkIntegrity(store: Store): Finding {
  const problems = store.column<string>("PRAGMA integrity_check(3)").filter((line) => line !== "ok");
  if (problems.length === 0) return { name: "integrity", level: "OK", detail: "SQLite finds no fault" };
  return { name: "integrity", level: "FAIL", detail: clip(oneLine(problems.join("; ")), 300), fix: DAMAGE_FIX };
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
