import { existsSync } from "node:fs";
import { connectToRead, storePath } from "./store.ts";

const LOCK_WAIT_MS = 1000;

/**
 * The first column of a query, read without creating or migrating the store. It is empty if the store is missing or
 * damaged, since the callers must work then too.
 */
export function columnOfStore(home: string, sql: string): string[] {
  if (!existsSync(storePath(home))) return [];
  try {
    using db = connectToRead(storePath(home));
    db.run(`PRAGMA busy_timeout = ${LOCK_WAIT_MS}`);
    using statement = db.prepare(sql);
    return statement.values().map(([value]) => String(value));
  } catch (error) {
    if (error instanceof Error && error.name === "SQLiteError") return [];
    throw error;
  }
}
