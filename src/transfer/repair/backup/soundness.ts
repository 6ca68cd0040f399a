import { existsSync, realpathSync, rmSync, statSync } from "node:fs";
import { UserError } from "../../../base/errors.ts";
import { setAside } from "../../../store/db/files.ts";
import { APPLICATION_ID } from "../../../store/db/migrate.ts";
import { MIGRATIONS } from "../../../store/db/migrations.ts";
import { connectReadOnly } from "../../../store/db/read-only.ts";
import { storePath } from "../../../store/db/store.ts";
import { stopWorker } from "../../../store/ipc/client.ts";
import { damageTo } from "../damage.ts";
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
  using db = connectReadOnly(path);
  const [[id, version] = []] = db.query("SELECT * FROM pragma_application_id, pragma_user_version").values();
  if (id !== APPLICATION_ID) throw refusal("is not a Moorline backup. See `moorline backup list`.");
  if (Number(version) > MIGRATIONS.length) throw refusal("is from a newer Moorline. Upgrade first.");
}

/** Moves a damaged store's files away, since it can be neither backed up nor written. Returns their new folder. */
export async function setAsideIfDamaged(home: string): Promise<string | undefined> {
  const path = storePath(home);
  if (!existsSync(path) || !damageTo(path)) return undefined;
  await stopWorker(home);
  const folder = setAside(path, datedName("damaged"));
  rmSync(path);
  return folder;
}
