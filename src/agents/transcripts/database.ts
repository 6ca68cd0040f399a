import type { Database } from "bun:sqlite";
import { connectReadOnly } from "../../store/db/read-only.ts";

/** Opens an agent's own database, which the agent may be writing. */
export function openDatabase(file: string): Database {
  const database = connectReadOnly(file);
  database.run("PRAGMA busy_timeout = 200");
  return database;
}
