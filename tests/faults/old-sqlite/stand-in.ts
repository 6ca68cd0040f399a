// As much of `bun:sqlite` as the product uses, over an SQLite library of our choosing. On Linux, Bun has its own
// SQLite built in and cannot be given another. Three habits of Apple's build are imitated, and marked as such.
import { CString, dlopen, toArrayBuffer } from "bun:ffi";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

declare const SQLITE_LIBRARY: string;

const signature = (returns: string, ...args: string[]) => ({ returns, args });
const { symbols: c } = dlopen(SQLITE_LIBRARY, {
  sqlite3_open_v2: signature("int", "ptr", "ptr", "int", "ptr"),
  sqlite3_close_v2: signature("int", "ptr"),
  sqlite3_errmsg: signature("ptr", "ptr"),
  sqlite3_extended_errcode: signature("int", "ptr"),
  sqlite3_exec: signature("int", "ptr", "ptr", "ptr", "ptr", "ptr"),
  sqlite3_file_control: signature("int", "ptr", "ptr", "int", "ptr"),
  sqlite3_db_config: signature("int", "ptr", "int", "int", "ptr"),
  sqlite3_serialize: signature("ptr", "ptr", "ptr", "ptr", "int"),
  sqlite3_get_autocommit: signature("int", "ptr"),
  sqlite3_total_changes: signature("int", "ptr"),
  sqlite3_last_insert_rowid: signature("i64", "ptr"),
  sqlite3_prepare_v2: signature("int", "ptr", "ptr", "int", "ptr", "ptr"),
  sqlite3_finalize: signature("int", "ptr"),
  sqlite3_reset: signature("int", "ptr"),
  sqlite3_step: signature("int", "ptr"),
  sqlite3_bind_null: signature("int", "ptr", "int"),
  sqlite3_bind_int64: signature("int", "ptr", "int", "i64"),
  sqlite3_bind_double: signature("int", "ptr", "int", "f64"),
  sqlite3_bind_text: signature("int", "ptr", "int", "ptr", "int", "i64"),
  sqlite3_bind_blob: signature("int", "ptr", "int", "ptr", "int", "i64"),
  sqlite3_column_count: signature("int", "ptr"),
  sqlite3_column_name: signature("ptr", "ptr", "int"),
  sqlite3_column_type: signature("int", "ptr", "int"),
  sqlite3_column_double: signature("f64", "ptr", "int"),
  sqlite3_column_blob: signature("ptr", "ptr", "int"),
  sqlite3_column_bytes: signature("int", "ptr", "int"),
});

export const constants = { SQLITE_OPEN_READONLY: 1, SQLITE_OPEN_URI: 0x40, SQLITE_FCNTL_PERSIST_WAL: 10 };
const READWRITE = 2;
const CREATE = 4;
const DEFENSIVE = 1010;
const ROW = 100;
const DONE = 101;
const TRANSIENT = -1;
const FLOAT = 2;
const TEXT = 3;
const NULL = 5;
const CODES = `OK ERROR INTERNAL PERM ABORT BUSY LOCKED NOMEM READONLY INTERRUPT IOERR CORRUPT NOTFOUND FULL CANTOPEN
  PROTOCOL EMPTY SCHEMA TOOBIG CONSTRAINT MISMATCH MISUSE NOLFS AUTH FORMAT RANGE NOTADB`.split(/\s+/);
/** The extended codes that the product tells apart. */
const EXTENDED = { 264: "READONLY_RECOVERY", 776: "READONLY_ROLLBACK", 778: "IOERR_WRITE", 1034: "IOERR_FSYNC" };

/** Ends in NUL, so that even an empty value has an address. */
const terminated = (value: string | Uint8Array) => Buffer.concat([Buffer.from(value), Buffer.alloc(1)]);

const sqliteError = (message: string, code: string) =>
  Object.assign(new Error(message), { name: "SQLiteError", code: `SQLITE_${code}` });

function failure(handle) {
  const code = c.sqlite3_extended_errcode(handle);
  return sqliteError(String(new CString(c.sqlite3_errmsg(handle))), EXTENDED[code] ?? CODES[code & 0xff]);
}

/** Another process reads the header, since closing the file here would drop this one's locks on it. */
function lacksItsLog(filename: string) {
  if (filename.endsWith("?immutable=1")) return false;
  const path = filename.startsWith("file:") ? fileURLToPath(filename) : filename;
  if (existsSync(`${path}-wal`) || existsSync(`${path}-journal`)) return false;
  return Bun.spawnSync(["/usr/bin/head", "-c", "19", path]).stdout[18] === 2;
}

export class Database {
  handle;
  readonly #needsLog: boolean;
  readonly statements = new Set<Statement>();

  constructor(
    readonly filename: string,
    options: number | Record<string, boolean> = {},
  ) {
    const { readonly, readwrite } = options as Record<string, boolean>;
    const flags = typeof options === "number" ? options : readonly ? 1 : readwrite ? READWRITE : READWRITE | CREATE;
    const out = new BigUint64Array(1);
    const status = c.sqlite3_open_v2(terminated(filename), out, flags, null);
    this.handle = Number(out[0]);
    if (status) throw failure(this.handle);
    // Apple's: connections are defensive, the log is kept on closing, and a read-only connection cannot create it.
    c.sqlite3_db_config(this.handle, DEFENSIVE, 1, null);
    this.fileControl(constants.SQLITE_FCNTL_PERSIST_WAL, 1);
    this.#needsLog = Boolean(flags & constants.SQLITE_OPEN_READONLY) && lacksItsLog(filename);
  }

  get inTransaction() {
    return !c.sqlite3_get_autocommit(this.handle);
  }

  run(sql: string, values?: unknown[]) {
    if (values || this.#needsLog) {
      using statement = this.prepare(sql);
      statement.run(...(values ?? []));
    } else if (c.sqlite3_exec(this.handle, terminated(sql), null, null, null)) throw failure(this.handle);
  }

  prepare = (sql: string) => {
    if (this.#needsLog && !sql.includes("busy_timeout")) throw sqliteError("unable to open database file", "CANTOPEN");
    return new Statement(this, sql);
  };
  query = this.prepare;

  transaction(change: () => unknown) {
    const within = (begin: string, end: string) => () => {
      this.run(begin);
      try {
        return change();
      } finally {
        if (this.inTransaction) this.run(end);
      }
    };
    const nestable = within("SAVEPOINT nested", "RELEASE nested");
    return Object.assign(nestable, { immediate: this.inTransaction ? nestable : within("BEGIN IMMEDIATE", "COMMIT") });
  }

  fileControl(operation: number, value: number) {
    c.sqlite3_file_control(this.handle, null, operation, Int32Array.of(value));
  }

  serialize() {
    const size = new BigInt64Array(1);
    const address = c.sqlite3_serialize(this.handle, terminated("main"), size, 0);
    return Buffer.from(toArrayBuffer(address, 0, Number(size[0])));
  }

  close() {
    for (const statement of this.statements) statement.finalize();
    c.sqlite3_close_v2(this.handle);
    this.handle = null;
  }

  [Symbol.dispose] = this.close;
}

class Statement {
  #handle;

  constructor(
    private readonly db: Database,
    sql: string,
  ) {
    const out = new BigUint64Array(1);
    if (c.sqlite3_prepare_v2(db.handle, terminated(sql), -1, out, null)) throw failure(db.handle);
    this.#handle = Number(out[0]);
    db.statements.add(this);
  }

  values = (...values) => [...this.#rows(values)];
  all = (...values) => [...this.iterate(...values)];

  get(...values) {
    for (const row of this.iterate(...values)) return row;
    return null;
  }

  *iterate(...values) {
    const name = (column: number) => String(new CString(c.sqlite3_column_name(this.#handle, column)));
    for (const row of this.#rows(values)) yield Object.fromEntries(row.map((value, column) => [name(column), value]));
  }

  run(...values) {
    const before = c.sqlite3_total_changes(this.db.handle);
    this.values(...values);
    const changes = c.sqlite3_total_changes(this.db.handle) - before;
    return { changes, lastInsertRowid: c.sqlite3_last_insert_rowid(this.db.handle) };
  }

  finalize() {
    if (this.db.statements.delete(this)) c.sqlite3_finalize(this.#handle);
  }

  [Symbol.dispose] = this.finalize;

  *#rows(values: unknown[]) {
    try {
      for (const [index, value] of values.entries()) if (this.#bind(index + 1, value)) throw failure(this.db.handle);
      for (let status = c.sqlite3_step(this.#handle); status !== DONE; status = c.sqlite3_step(this.#handle)) {
        if (status !== ROW) throw failure(this.db.handle);
        yield Array.from({ length: c.sqlite3_column_count(this.#handle) }, (_, column) => this.#read(column));
      }
    } finally {
      c.sqlite3_reset(this.#handle);
    }
  }

  #bind(place: number, value) {
    if (value === null || value === undefined) return c.sqlite3_bind_null(this.#handle, place);
    if (typeof value === "string" || value instanceof Uint8Array) {
      const bytes = terminated(value);
      const bind = typeof value === "string" ? c.sqlite3_bind_text : c.sqlite3_bind_blob;
      return bind(this.#handle, place, bytes, bytes.length - 1, TRANSIENT);
    }
    if (Number.isSafeInteger(Number(value))) return c.sqlite3_bind_int64(this.#handle, place, BigInt(value));
    return c.sqlite3_bind_double(this.#handle, place, value);
  }

  #read(column: number) {
    const type = c.sqlite3_column_type(this.#handle, column);
    if (type === NULL) return null;
    if (type <= FLOAT) return c.sqlite3_column_double(this.#handle, column);
    const address = c.sqlite3_column_blob(this.#handle, column);
    const size = c.sqlite3_column_bytes(this.#handle, column);
    const bytes = size > 0 ? new Uint8Array(toArrayBuffer(address, 0, size)).slice() : new Uint8Array();
    return type === TEXT ? Buffer.from(bytes.buffer).toString() : bytes;
  }
}
