import { Database } from "bun:sqlite";
import { isDamage } from "./damage.ts";
import { graftSchema } from "./graft.ts";
import type { Row } from "./rows.ts";

/** After a bad page, this many keys are tried one by one, and then in strides that grow by a tenth. */
const SINGLE_STEPS = 1000;

/** Reads what can be read of a database that may be damaged. It writes to the file, so it is given a copy. */
export class DamagedStore {
  /** The schema version, or undefined if the file is not a Moorline store. */
  readonly version: number | undefined;
  readonly #lost: string[];
  readonly #db: Database;

  constructor(path: string) {
    const { version, lost } = graftSchema(path);
    this.version = version;
    this.#lost = lost;
    this.#db = new Database(path, { readwrite: true });
    this.#db.run("PRAGMA cell_size_check = ON");
  }

  /** Runs a query, and returns no rows if it meets damage. */
  all(sql: string, ...values: (string | number)[]): Row[] {
    return this.#attempt(() => this.#db.query(sql).all(...values) as Row[]) ?? [];
  }

  /** True if the table and its indexes pass the integrity check, so that a missing row was deleted and not lost. */
  isWhole(table: string): boolean {
    return !this.#lost.includes(table) && this.all(`PRAGMA integrity_check("${table}")`)[0]?.integrity_check === "ok";
  }

  /** Every row that can be reached. One may come twice. */
  *rows(table: string): Generator<Row> {
    const [{ wr } = {}] = this.all("SELECT wr FROM pragma_table_list(?)", table);
    if (wr === 0) yield* this.#rowsByRowid(table);
    else if (!(yield* this.#scan(`SELECT * FROM "${table}" NOT INDEXED`))) yield* this.#rowsByKey(table);
  }

  [Symbol.dispose](): void {
    this.#db.close();
  }

  /** A scan stops at the first bad page, so it is taken up again further on. */
  *#rowsByRowid(table: string): Generator<Row> {
    const sql = `SELECT rowid AS _rowid, * FROM "${table}" NOT INDEXED WHERE rowid >= ?`;
    for (let from = 0, misses = 0; from < Number.MAX_SAFE_INTEGER; ) {
      const scan = this.#scan(sql, from);
      let step = scan.next();
      for (; !step.done; step = scan.next()) {
        // A changed bit can put a key far out of order, and following that would skip all the rest.
        if (Math.abs(Number(step.value._rowid) - from) < SINGLE_STEPS * SINGLE_STEPS) {
          from = Math.max(from, Number(step.value._rowid));
          misses = 0;
        }
        yield step.value;
      }
      if (step.value) return;
      from += Math.ceil(1.1 ** Math.max(0, misses++ - SINGLE_STEPS));
    }
  }

  /** Reads a WITHOUT ROWID table backwards to reach the rows after the damage, since it has no rowid to resume from. */
  *#rowsByKey(table: string): Generator<Row> {
    const keys = this.all("SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk", table);
    yield* this.#scan(`SELECT * FROM "${table}" NOT INDEXED ORDER BY ${keys.map(({ name }) => `"${name}" DESC`)}`);
  }

  /** Yields a query's rows until it meets damage, and returns whether it reached the end. */
  *#scan(sql: string, ...values: number[]): Generator<Row, boolean> {
    try {
      using statement = this.#db.prepare<Row, number[]>(sql);
      yield* statement.iterate(...values);
      return true;
    } catch (error) {
      if (!isDamage(error)) throw error;
      return false;
    }
  }

  #attempt<Result>(read: () => Result): Result | undefined {
    try {
      return read();
    } catch (error) {
      if (!isDamage(error)) throw error;
      return undefined;
    }
  }
}
