// What must hold of a store after any fault.
import { constants, Database } from "bun:sqlite";
import { deepStrictEqual } from "node:assert";
import { storePath } from "../../src/store/db/store.ts";
import type { Sandbox } from "../support/sandbox.ts";

/** Each counts what must not exist. */
const FLAWS = {
  "shelves with a wrong count":
    "SELECT count(*) FROM shelves WHERE entries != (SELECT count(*) FROM entries WHERE shelf = shelves.seq)",
  "entries that no keyword finds":
    "SELECT count(*) FROM (SELECT seq FROM entries EXCEPT SELECT doc / 64 FROM keyword_postings)",
  "keywords of no entry": "SELECT count(*) FROM (SELECT doc / 64 FROM keyword_postings EXCEPT SELECT seq FROM entries)",
  "entries with neither a vector nor a job to make one": `SELECT count(*) FROM entries
    WHERE hash NOT IN (SELECT hash FROM vectors) AND seq NOT IN (SELECT 0 + target FROM jobs WHERE kind = 'embed')`,
  "entries with neither signs nor a job to make them": `SELECT count(*) FROM entries
    WHERE seq NOT IN (SELECT entry FROM vector_signs) AND seq NOT IN (SELECT 0 + target FROM jobs WHERE kind = 'embed')`,
  "signs of no entry": "SELECT count(*) FROM vector_signs WHERE entry NOT IN (SELECT seq FROM entries)",
  "entries that differ from their latest revision": `SELECT count(*) FROM entries WHERE text !=
    (SELECT content ->> 'text' FROM revisions WHERE entry = seq ORDER BY number DESC LIMIT 1)`,
  "revisions of no entry": "SELECT count(*) FROM revisions WHERE entry NOT IN (SELECT seq FROM entries)",
  "entries of no project": "SELECT count(*) FROM entries WHERE project AND project NOT IN (SELECT seq FROM projects)",
  "chunks of no file":
    "SELECT count(*) FROM entries WHERE kind = 'chunk' AND seq NOT IN (SELECT entry FROM code_chunks)",
};

/** Also asserts that each of the `acknowledged` texts is there exactly once. */
export function assertSound({ home }: Pick<Sandbox, "home">, acknowledged: string[] = []) {
  using db = new Database(storePath(home), { readwrite: true });
  db.fileControl(constants.SQLITE_FCNTL_PERSIST_WAL, 1);
  // FTS5's check is a write, and the lock keeps a worker from changing anything between the counts.
  db.run("PRAGMA busy_timeout = 60000; BEGIN IMMEDIATE");
  const column = (sql: string) => db.query(sql).values().flat();
  deepStrictEqual(column("PRAGMA integrity_check"), ["ok"]);
  db.run("INSERT INTO keywords (keywords) VALUES ('integrity-check')");
  for (const [flaw, sql] of Object.entries(FLAWS)) deepStrictEqual({ [flaw]: column(sql)[0] }, { [flaw]: 0 });

  const copies = Map.groupBy(column("SELECT text FROM entries"), (text) => text);
  const wrong = acknowledged.filter((text) => copies.get(text)?.length !== 1);
  deepStrictEqual(
    wrong.slice(0, 5).map((text) => `${copies.get(text)?.length ?? 0} copies of ${text.slice(0, 60)}`),
    [],
  );
  db.run("ROLLBACK");
}
