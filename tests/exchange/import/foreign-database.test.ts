import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { cpSync, mkdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { sandbox } from "../../support/sandbox.ts";
import { change, texts } from "./support.ts";

const forge = (root: string, more = "") =>
  change(
    join(root, "forge/memory.db"),
    `CREATE TABLE memories (id, content, source_agent); INSERT INTO memories VALUES (1, 'kept', NULL); ${more}`,
  );

test("a store whose schema calls JSON functions is read", async () => {
  const box = await sandbox();
  const path = forge(
    box.root,
    "CREATE TABLE extras (data CHECK (json_valid(data)), tag AS (json_extract(data, '$.tag')))",
  );
  await box.json(["import", path]);
  expect(texts(box)).toEqual(["kept"]);
});

const FAULTS: [string, RegExp, (path: string) => unknown][] = [
  ["cut short", /It is damaged/, (path) => truncateSync(path, 4096)],
  [
    "in SQL that this SQLite lacks",
    /too new .* SQLite 3\.\d+/,
    (path) => writeFileSync(path, readFileSync(path, "latin1").replace("(id, content", "(id@ content"), "latin1"),
  ],
  [
    "beside a log that cannot be opened",
    /permissions/,
    (path) => mkdirSync(`${change(path, "PRAGMA journal_mode = WAL; PRAGMA user_version = 1")}-wal`),
  ],
  [
    "left in the middle of a write",
    /Start its own program once/,
    (path) => {
      const copy = join(dirname(path), "../copy");
      {
        using db = new Database(path);
        db.run("PRAGMA cache_size = 1; BEGIN; INSERT INTO memories VALUES (2, zeroblob(1000000), NULL)");
        cpSync(dirname(path), copy, { recursive: true });
      }
      cpSync(copy, dirname(path), { recursive: true });
    },
  ],
];

test.each(FAULTS)("a store that is %s gets advice that fits", async (_fault, advice, spoil) => {
  const box = await sandbox();
  const path = forge(box.root);
  spoil(path);
  const { code, stderr } = await box.run(["import", path]);
  expect([code, stderr]).toEqual([1, expect.stringMatching(advice)]);
  expect(stderr).not.toContain("Close the program");
});

test("only a lock is blamed on the other program", async () => {
  const box = await sandbox();
  using holder = new Database(forge(box.root));
  holder.run("BEGIN EXCLUSIVE");
  const { code, stderr } = await box.run(["import", holder.filename]);
  expect([code, stderr]).toEqual([1, expect.stringContaining("(database is locked). Close the program that uses it")]);
});
