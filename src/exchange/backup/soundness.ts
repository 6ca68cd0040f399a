import { Database } from "bun:sqlite";
import { existsSync, mkdirSync, realpathSync, renameSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { codeOf, messageOf, UserError } from "../../base/errors.ts";
import { stopWorker } from "../../ipc/client.ts";
import { APPLICATION_ID, backupFolder } from "../../store/migrate.ts";
import { MIGRATIONS } from "../../store/migrations.ts";
import { storePath } from "../../store/store.ts";
import { datedName } from "./copies.ts";

/** Throws unless the file is a whole Moorline store that this version can read. */
export function requireSoundCopy(path: string, home: string): void {
  const refusal = (why: string): UserError => new UserError(`${path} ${why} Nothing was changed.`);
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) throw refusal("is not a file. See `moorline backup list`.");
  if (existsSync(storePath(home)) && realpathSync(path) === realpathSync(storePath(home))) {
    throw refusal("is the store itself. Name a backup of it.");
  }
  const damage = damageTo(path);
  if (damage) throw refusal(`is damaged, or is no backup (${damage}). Try another; an export goes to \`import\`.`);
  using db = new Database(path, { readonly: true });
  const [[id, version] = []] = db.query("SELECT * FROM pragma_application_id, pragma_user_version").values();
  if (id !== APPLICATION_ID) throw refusal("is not a Moorline backup. See `moorline backup list`.");
  if (Number(version) > MIGRATIONS.length) throw refusal("is from a newer Moorline. Upgrade first.");
}

/** A damaged store can be neither copied nor written, so its files are moved away. Gives their new folder. */
export async function setAsideIfDamaged(home: string): Promise<string | undefined> {
  const path = storePath(home);
  if (!existsSync(path) || !damageTo(path)) return undefined;
  await stopWorker(home);
  const folder = join(backupFolder(home), datedName("damaged"));
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const file of ["-wal", "-shm", "-journal", ""].map((ending) => path + ending).filter(existsSync)) {
    renameSync(file, join(folder, basename(file)));
  }
  return folder;
}

function damageTo(path: string): string | undefined {
  try {
    using db = new Database(path, { readonly: true });
    db.run("PRAGMA busy_timeout = 30000");
    const verdict = String(db.query("PRAGMA integrity_check(1)").values()[0]?.[0]);
    return verdict === "ok" ? undefined : verdict.split("\n").at(-1);
  } catch (error) {
    if (/^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error))) return messageOf(error);
    throw error;
  }
}
