import { constants, Database, type SQLQueryBindings, type Statement } from "bun:sqlite";
import { accessSync, chmodSync, existsSync, constants as fileModes, mkdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { codeOf, UserError } from "../../base/errors.ts";
import { damagedError, explainStoreError, readOnlyError } from "./errors.ts";
import { deletedError, removeOrphanedLog, wasDeleted, wasEmptied } from "./files.ts";
import { FLUSH_FULLY } from "./flush.ts";
import { checkHeader, migrate } from "./migrate.ts";
import { MIGRATIONS } from "./migrations.ts";
import { connectReadOnly } from "./read-only.ts";

const LOCK_WAIT_MS = 30_000;
/** SQLite's own waiting backs off to 100 ms a try, and would miss the short gaps between a bulk writer's batches. */
const LOCK_TRY_MS = 2;
/** Under WAL a reader has nothing to wait for. Without it, each commit shuts readers out for a moment. */
const PEEK_WAIT_MS = 100;
const BULK_PRAGMAS = { cache_size: -8000, wal_autocheckpoint: 6000, journal_size_limit: 32 << 20 };

/**
 * `write` creates and migrates the store. `read` does too if it may write, and otherwise opens it read-only. Neither
 * creates a store if backups show that there was one. `peek`, for hooks and `doctor`, never creates, migrates or waits
 * for the write lock.
 */
export type StoreAccess = "write" | "read" | "peek";

export function storePath(home: string): string {
  return join(home, "memory.sqlite3");
}

export class Store {
  readonly #statements = new Map<string, Statement>();
  readonly #inode: number | undefined;

  constructor(
    readonly db: Database,
    readonly path: string,
    readonly writable: boolean,
    readonly knownSchema: number,
  ) {
    this.#inode = inodeOf(path);
  }

  get<Row>(sql: string, ...values: SQLQueryBindings[]): Row | undefined {
    return (this.#prepared(sql).get(...values) as Row | null) ?? undefined;
  }

  all<Row>(sql: string, ...values: SQLQueryBindings[]): Row[] {
    return this.#prepared(sql).all(...values) as Row[];
  }

  /** Rows as arrays, which cost less to make than objects. */
  rows<Row extends unknown[]>(sql: string, ...values: SQLQueryBindings[]): Row[] {
    return this.#prepared(sql).values(...values) as Row[];
  }

  /** The first column of every row. */
  column<Value>(sql: string, ...values: SQLQueryBindings[]): Value[] {
    return this.rows<[Value]>(sql, ...values).map(([value]) => value);
  }

  value<Value>(sql: string, ...values: SQLQueryBindings[]): Value | undefined {
    return this.column<Value | null>(sql, ...values)[0] ?? undefined;
  }

  run(sql: string, ...values: SQLQueryBindings[]): { changes: number; seq: number } {
    const { changes, lastInsertRowid } = this.#prepared(sql).run(...values);
    return { changes, seq: Number(lastInsertRowid) };
  }

  /** Runs `change` as one transaction that is on disk when this returns. Nested calls join the outer one. */
  write<Result>(change: () => Result): Result {
    if (this.db.inTransaction) return change();
    if (!this.writable) throw readOnlyError(this.path);
    try {
      this.#begin();
      if (this.isDetached()) throw new UserError(`${this.path} was just replaced, so nothing was changed. Retry.`);
      this.refuseNewerSchema();
      const result = change();
      this.run("COMMIT");
      return result;
    } catch (error) {
      if (this.db.inTransaction) this.run("ROLLBACK");
      throw explainStoreError(error, this.path);
    }
  }

  /** Like `write`, without waiting for the disk: for what can be rebuilt after a power cut. */
  writeDerived<Result>(change: () => Result): Result {
    if (this.db.inTransaction) return change();
    this.db.run("PRAGMA synchronous = NORMAL");
    try {
      return this.write(change);
    } finally {
      this.db.run("PRAGMA synchronous = FULL");
    }
  }

  /**
   * Until disposed, suits the connection to many commits in a row. They rewrite the same index pages, so a longer log
   * means less copying and fewer waits for the disk.
   */
  inBulk(): Disposable {
    const before = Object.keys(BULK_PRAGMAS).map((name) => `PRAGMA ${name} = ${this.value(`PRAGMA ${name}`)}`);
    for (const [name, value] of Object.entries(BULK_PRAGMAS)) this.db.run(`PRAGMA ${name} = ${value}`);
    return { [Symbol.dispose]: () => this.db.run(before.join("; ")) };
  }

  schemaVersion(): number {
    return this.value<number>("PRAGMA user_version") ?? 0;
  }

  refuseNewerSchema(): void {
    const version = this.schemaVersion();
    if (version <= this.knownSchema) return;
    throw new UserError(
      `${this.path} has schema ${version}, from a newer Moorline; this one knows ${this.knownSchema}. ` +
        "Upgrade Moorline, then restart the client.",
    );
  }

  /** True once the file was deleted or swapped, after which writes to this connection would be lost. */
  isDetached(): boolean {
    return inodeOf(this.path) !== this.#inode;
  }

  close(): void {
    for (const statement of this.#statements.values()) statement.finalize();
    this.#statements.clear();
    this.db.close();
  }

  [Symbol.dispose](): void {
    this.close();
  }

  #begin(): void {
    this.db.run(`PRAGMA busy_timeout = ${LOCK_TRY_MS}`);
    try {
      retryWhileBusy(() => this.run("BEGIN IMMEDIATE"));
    } finally {
      this.db.run(`PRAGMA busy_timeout = ${LOCK_WAIT_MS}`);
    }
  }

  #prepared(sql: string): Statement {
    return this.#statements.getOrInsertComputed(sql, () => this.db.prepare(sql));
  }
}

export function openStore(home: string, access: StoreAccess, migrations: string[] = MIGRATIONS): Store {
  const path = storePath(home);
  try {
    if (wasDeleted(path)) throw deletedError(path);
    if (wasEmptied(path)) throw damagedError(path, "it is empty");
    if (access === "peek") return openReadOnly(path, migrations, PEEK_WAIT_MS);
    if (isWritable(home) && isWritable(path)) return openWritable(path, migrations);
    if (access === "write") throw readOnlyError(path);
    return existsSync(path) ? openReadOnly(path, migrations, LOCK_WAIT_MS) : emptyStandIn(path, migrations);
  } catch (error) {
    throw explainStoreError(error, path);
  }
}

/** Whether `path` can be written, or made if it is missing. */
export function isWritable(path: string): boolean {
  try {
    accessSync(path, fileModes.W_OK);
    return true;
  } catch (error) {
    return codeOf(error) === "ENOENT" && isWritable(dirname(path));
  }
}

/** Older versions can lose a commit that races with another connection's checkpoint, so they go without WAL. */
export function journalModeFor(sqliteVersion: string): "wal" | "truncate" {
  return Bun.semver.satisfies(sqliteVersion, ">=3.51.3 || ~3.50.7 || ~3.44.6") ? "wal" : "truncate";
}

function openWritable(path: string, migrations: string[]): Store {
  const isNew = !existsSync(path);
  if (isNew) mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  if (isNew) removeOrphanedLog(path);
  const store = new Store(new Database(path, { create: true, strict: true }), path, true, migrations.length);
  return closingOnError(store, () => {
    if (isNew) chmodSync(dirname(path), 0o700);
    if (isNew) chmodSync(path, 0o600);
    store.db.run(`${FLUSH_FULLY}; PRAGMA busy_timeout = ${LOCK_WAIT_MS}`);
    // A reader that may not create files, as in Codex's sandbox, needs the WAL's files to be there already.
    store.db.fileControl(constants.SQLITE_FCNTL_PERSIST_WAL, 1);
    retryWhileBusy(() => checkHeader(store));
    store.refuseNewerSchema();
    const mode = journalModeFor(store.value<string>("SELECT sqlite_version()") ?? "");
    // Switching the journal mode ignores the busy timeout.
    retryWhileBusy(() => store.db.run(`PRAGMA journal_mode = ${mode}`));
    store.db.run(`PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; PRAGMA journal_size_limit = ${8 << 20}`);
    migrate(store, migrations);
  });
}

/** Without WAL, a writer that was killed leaves a journal, and nothing can be read until that is rolled back. */
export function connectToRead(path: string): Database {
  const mayRollBack = Boolean(statSync(`${path}-journal`, { throwIfNoEntry: false })?.size) && isWritable(path);
  if (!mayRollBack) return connectReadOnly(path);
  const db = new Database(path, { readwrite: true, strict: true });
  db.run(FLUSH_FULLY);
  return db;
}

function openReadOnly(path: string, migrations: string[], waitMs: number): Store {
  const store = new Store(connectToRead(path), path, false, migrations.length);
  return closingOnError(store, () => {
    store.db.run(`PRAGMA busy_timeout = ${waitMs}`);
    checkHeader(store);
    store.refuseNewerSchema();
    if (store.schemaVersion() === migrations.length) return;
    if (store.schemaVersion() === 0) throw new UnfinishedStoreError(`${path} is still being created. Try again.`);
    throw new OutdatedStoreError(`${path} has an older schema. Run \`moorline status\` in a terminal to upgrade it.`);
  });
}

export class OutdatedStoreError extends UserError {}
class UnfinishedStoreError extends OutdatedStoreError {}

/** Opens the store for a hook. Gives nothing while another process is still creating it, which is no fault. */
export function peekIfReady(home: string): Store | undefined {
  try {
    return openStore(home, "peek");
  } catch (error) {
    if (error instanceof UnfinishedStoreError) return undefined;
    throw error;
  }
}

function emptyStandIn(path: string, migrations: string[]): Store {
  const db = new Database(":memory:", { strict: true });
  for (const migration of migrations) db.run(migration);
  return new Store(db, path, false, migrations.length);
}

function closingOnError(store: Store, prepare: () => void): Store {
  try {
    prepare();
    return store;
  } catch (error) {
    store.close();
    throw error;
  }
}

function retryWhileBusy(attempt: () => unknown): void {
  const deadline = Date.now() + LOCK_WAIT_MS;
  for (;;) {
    try {
      attempt();
      return;
    } catch (error) {
      if (!codeOf(error).startsWith("SQLITE_BUSY") || Date.now() > deadline) throw error;
      Bun.sleepSync(1);
    }
  }
}

function inodeOf(path: string): number | undefined {
  return statSync(path, { throwIfNoEntry: false })?.ino;
}
