import { Database, type SQLQueryBindings } from "bun:sqlite";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { codeOf, messageOf, UserError } from "../../../base/errors.ts";
import { connectImmutable, connectReadOnly } from "../../../store/db/read-only.ts";
import { badUnit, type ImportRecord, type Unit, type Warn } from "../import-record.ts";
import type { ReadOptions, Source } from "../import-source.ts";
import { Fields } from "./fields.ts";
import { headOf, isFolder } from "./files.ts";

const WAL_MODE = { at: 18, mark: "\x02" };

export function isDatabase(path: string): boolean {
  return headOf(path).startsWith("SQLite format 3\0");
}

/** Another program's SQLite file, opened so that nothing of it changes. */
export class ForeignDatabase {
  readonly #db: Database;

  constructor(readonly path: string) {
    // In WAL mode even a reader creates the missing log files, and fails in a read-only folder. With no log nobody is
    // writing, so the file is opened as immutable.
    const isAtRest = headOf(path)[WAL_MODE.at] === WAL_MODE.mark && !existsSync(`${path}-wal`);
    this.#db = this.#withUserErrors(() => (isAtRest ? connectImmutable(path) : connectReadOnly(path)));
    // `trusted_schema` stays on: without it, SQLite 3.39 refuses a whole file whose schema calls a JSON function.
    this.#db.run("PRAGMA busy_timeout = 10000");
  }

  /** True if `table` or `table.column` exists. A view does not count, as a query on it could run for ever. */
  has(name: string): boolean {
    const [table = "", column = null] = name.split(".");
    const sql = `SELECT 1 FROM sqlite_master AS owner, pragma_table_info(?1) AS info
                 WHERE owner.type = 'table' AND owner.name = ?1 AND info.name = ifnull(?2, info.name)`;
    return this.all(sql, table, column).length > 0;
  }

  all(sql: string, ...values: SQLQueryBindings[]): Fields[] {
    return this.#withUserErrors(() => this.#db.query(sql).all(...values)).map((row) => new Fields(row));
  }

  /** A small table by one of its columns. Empty if the table is missing. */
  lookup(table: string, key: string): Map<string | undefined, Fields> {
    const rows = this.has(`${table}.${key}`) ? this.all(`SELECT * FROM ${table}`) : [];
    return new Map(rows.filter((row) => row.has(key)).map((row) => [row.text(key), row]));
  }

  /** Streams a table, if it is there. `key` is the column that names a row in a report. */
  *units(table: string, key: string, read: (row: Fields, warn: Warn) => ImportRecord[]): Generator<Unit> {
    if (!this.has(table)) return;
    using statement = this.#db.prepare(`SELECT * FROM ${table}`);
    try {
      for (const values of statement.iterate()) {
        const row = new Fields(values);
        yield { place: { record: `${table} ${row.text(key) ?? "row"}` }, read: (warn) => read(row, warn) };
      }
    } catch (error) {
      yield badUnit({ record: `The rest of ${table}` }, this.#errorMessage(error));
    }
  }

  [Symbol.dispose](): void {
    this.#db.close();
  }

  #withUserErrors<Result>(step: () => Result): Result {
    try {
      return step();
    } catch (error) {
      throw new UserError(this.#errorMessage(error));
    }
  }

  // Only the message is kept: a rethrown SQLite error, even as a cause, would be taken for a failure of our own store.
  #errorMessage(error: unknown): string {
    if (!codeOf(error).startsWith("SQLITE") && !(error instanceof Error && error.name === "SQLiteError")) throw error;
    return `${this.path} cannot be read (${messageOf(error)}). ${adviceFor(error)}`;
  }
}

function adviceFor(error: unknown): string {
  const code = codeOf(error);
  if (/^SQLITE_(BUSY|LOCKED)/.test(code)) return "Close the program that uses it, and try again.";
  if (/^SQLITE_READONLY_(ROLLBACK|RECOVERY)/.test(code)) {
    return "A write to it was cut short. Start its own program once, which mends that, and try again.";
  }
  if (/^SQLITE_(CANTOPEN|READONLY|PERM|IOERR)/.test(code)) {
    return "Check the disk, and the permissions of the file, its folder and any -wal and -shm files beside it.";
  }
  // SQLite also calls a schema malformed when it is only written in the SQL of a later version.
  if (/^SQLITE_(CORRUPT|NOTADB)/.test(code) && !messageOf(error).startsWith("malformed database schema")) {
    return "It is damaged, so import a sound copy.";
  }
  using probe = new Database(":memory:");
  const version = probe.query("SELECT sqlite_version()").values()[0]?.[0];
  return (
    `It may be too new for this Moorline or for SQLite ${version}, which on macOS comes with the system. ` +
    "Upgrade, or import it on another machine and bring it here with `moorline export`."
  );
}

/** Whether `path` is an SQLite file with all of these tables and columns. */
export function hasSchema(path: string, names: string[]): boolean {
  if (!isDatabase(path)) return false;
  using db = new ForeignDatabase(path);
  return names.every((name) => db.has(name));
}

interface DatabaseSource extends Pick<Source, "name" | "title" | "usualPlaces"> {
  /** The file's name, for when its folder is given. */
  file: string;
  /** Tables and columns that only this program's store has together. */
  schema: string[];
  read(db: ForeignDatabase, options: ReadOptions): Iterable<Unit>;
}

export function databaseSource({ file, schema, read, ...rest }: DatabaseSource): Source {
  const fileAt = (path: string): string => (isFolder(path) ? join(path, file) : path);
  return {
    ...rest,
    recognises: (path) => hasSchema(fileAt(path), schema),
    *read(path, options) {
      using db = new ForeignDatabase(fileAt(path));
      yield* read(db, options);
    },
  };
}
