import { constants, Database } from "bun:sqlite";
import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { codeOf } from "../../base/errors.ts";

/**
 * A read-only connection to any SQLite file. Apple's SQLite cannot make one to a file in WAL mode that has no log,
 * which is how other builds leave it on closing. With no log nobody is writing, so the file is then read as immutable.
 */
export function connectReadOnly(path: string): Database {
  const db = new Database(path, { readonly: true, strict: true });
  if (existsSync(`${path}-wal`) || existsSync(`${path}-journal`) || canOpenLog(db)) return db;
  db.close();
  return connectImmutable(path);
}

/** Takes no lock, and creates no file beside the database. */
export function connectImmutable(path: string): Database {
  const flags = constants.SQLITE_OPEN_READONLY | constants.SQLITE_OPEN_URI;
  return new Database(`${pathToFileURL(path).href}?immutable=1`, flags);
}

/** Asks SQLite and not the file's header, since closing the file would drop this process's locks on it. */
function canOpenLog(db: Database): boolean {
  try {
    db.run("PRAGMA schema_version");
    return true;
  } catch (error) {
    // The caller's first query meets any other error again.
    return !codeOf(error).startsWith("SQLITE_CANTOPEN");
  }
}
