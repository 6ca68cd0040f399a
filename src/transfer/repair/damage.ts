import { Database } from "bun:sqlite";
import { closeSync, existsSync, openSync, readSync } from "node:fs";
import { messageOf } from "../../base/errors.ts";
import { clip, count, oneLine } from "../../base/text.ts";
import { isTransient } from "../../store/db/errors.ts";
import { wasEmptied } from "../../store/db/files.ts";
import { APPLICATION_ID } from "../../store/db/migrate.ts";
import { MIGRATIONS } from "../../store/db/migrations.ts";
import { connectToRead, storePath } from "../../store/db/store.ts";
import { HEADER } from "./pages.ts";
import { CHECKED_TABLES, isValidRow, type Row } from "./rows.ts";

/** Why the store needs repair, if it does. */
export function repairReason(home: string): string | undefined {
  const path = storePath(home);
  if (!existsSync(path)) return undefined;
  const damage = damageTo(path) ?? damageToHeader(path);
  if (damage) return `is damaged (${damage})`;
  using db = connectToRead(path);
  const sql = "SELECT 1 FROM sqlite_master, pragma_application_id WHERE application_id != ?";
  return db.query(sql).get(APPLICATION_ID) ? "is another program's database" : undefined;
}

/** What is wrong with a database file, in a few words. A foreign or newer one gets only SQLite's integrity check. */
export function damageTo(path: string): string | undefined {
  if (wasEmptied(path)) return "it is empty";
  try {
    using db = connectToRead(path);
    db.run("PRAGMA busy_timeout = 30000");
    const verdict = String(db.query("PRAGMA integrity_check(1)").values()[0]?.[0]);
    if (verdict !== "ok") return clip(oneLine(verdict.split("\n").at(-1) ?? ""), 200);
    const [[id, version] = []] = db.query("SELECT * FROM pragma_application_id, pragma_user_version").values();
    if (id !== APPLICATION_ID) return undefined;
    if (isGarbledVersion(Number(version))) return `its header gives the schema as ${version}`;
    if (Number(version) > MIGRATIONS.length) return undefined;
    const schema = schemaOf(db);
    return damageToSchema(schema, Number(version)) ?? damageToRows(db, schema);
  } catch (error) {
    if (!isDamage(error)) throw error;
    return clip(oneLine(messageOf(error)), 200);
  }
}

/** A damaged file makes SQLite fail in many ways, not only as "malformed". */
export function isDamage(error: unknown): boolean {
  return error instanceof Error && error.name === "SQLiteError" && !isTransient(error);
}

/** True if a schema version is more likely a known one with a corrupt byte than that of a later Moorline. */
export function isGarbledVersion(version: number): boolean {
  return version < 1 || (version >= 128 && (version < 256 || version % 256 <= MIGRATIONS.length));
}

/**
 * Finds the bad header fields that pass SQLite's integrity check, but make it refuse writes or backups. The store must
 * not be open in this process.
 */
function damageToHeader(path: string): string | undefined {
  const header = Buffer.alloc(HEADER.bytes);
  const descriptor = openSync(path, "r");
  readSync(descriptor, header, 0, HEADER.bytes, 0);
  closeSync(descriptor);
  if (header.readUInt8(HEADER.formatsAt) > 2) return "its header names an unknown file format";
  // UTF-8 is 1. A new store still has 0 here while its schema is only in the log.
  if (header.readUInt32BE(HEADER.encodingAt) > 1) return "its header names another text encoding";
  const hasFreeList = header.readUInt32BE(HEADER.freeListAt) > 0;
  if (!hasFreeList && header.readUInt32BE(HEADER.freePagesAt) > 0) return "its header counts free pages that it lacks";
  return undefined;
}

function damageToSchema(schema: Map<string, string>, version: number): string | undefined {
  using model = new Database(":memory:");
  for (const migration of MIGRATIONS.slice(0, version)) model.run(migration);
  const [name] =
    schemaOf(model)
      .entries()
      .find(([name, sql]) => schema.get(name) !== sql) ?? [];
  return name && `the definition of ${name} is ${schema.has(name) ? "altered" : "missing"}`;
}

/** Each definition without its comments and spacing. Those that SQLite writes itself differ between its versions. */
function schemaOf(db: Database): Map<string, string> {
  const sql = "SELECT name, sql FROM sqlite_master WHERE name NOT GLOB 'sqlite_*' AND name NOT GLOB 'keywords_*'";
  const definitions = db.query<{ name: string; sql: string | null }, []>(sql).all();
  return new Map(definitions.map(({ name, sql }) => [name, String(sql).replace(/--.*|\s/g, "")]));
}

function damageToRows(db: Database, schema: Map<string, string>): string | undefined {
  for (const table of CHECKED_TABLES.filter((name) => schema.has(name))) {
    let invalid = 0;
    using statement = db.prepare<Row, []>(`SELECT * FROM ${table}`);
    for (const row of statement.iterate()) if (!isValidRow(table, row)) invalid++;
    if (invalid > 0) return `${count(invalid, "row")} of ${table} changed on the disk`;
  }
  return undefined;
}
