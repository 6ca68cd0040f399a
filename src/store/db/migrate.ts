import { dirname, join } from "node:path";
import { UserError } from "../../base/errors.ts";
import { damagedError } from "./errors.ts";
import { snapshot } from "./snapshot.ts";
import type { Store } from "./store.ts";

/** "Moor", in the file's header. */
export const APPLICATION_ID = 0x4d6f6f72;

export function backupFolder(home: string): string {
  return join(home, "backups");
}

/** Brings the store up to date in one transaction, so that a crash or a failing step leaves it as it was. */
export function migrate(store: Store, migrations: string[]): void {
  if (store.schemaVersion() === migrations.length) return;
  store.write(() => {
    const version = store.schemaVersion();
    if (version === migrations.length) return;
    if (version > 0) snapshot(store.path, join(backupFolder(dirname(store.path)), `schema-${version}.sqlite3`));
    for (const migration of migrations.slice(version)) store.db.run(migration);
    store.db.run(`PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${migrations.length}`);
  });
}

/** Passes a file that is still empty, or that `migrate` has marked with our id and a version. */
export function checkHeader(store: Store): void {
  const [[id, version = 0, hasTables] = []] = store.rows<number[]>(
    "SELECT *, EXISTS (SELECT 1 FROM sqlite_master) FROM pragma_application_id, pragma_user_version",
  );
  if (id === APPLICATION_ID && version < 1) throw damagedError(store.path, `its header gives the schema as ${version}`);
  if (id !== APPLICATION_ID && hasTables) {
    throw new UserError(`${store.path} is another program's database. Move it away, or set MOORLINE_HOME elsewhere.`);
  }
}
