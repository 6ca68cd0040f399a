// Driven by the schema, so that a new table cannot be left out of a merge or a purge.
import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openStore, storePath } from "../../src/store/db/store.ts";
import { HOLDINGS } from "../../src/transfer/holdings/all.ts";
import { mergeProjects } from "../../src/transfer/projects/move.ts";
import { destroyConversation, destroyEntries } from "../../src/transfer/purge/destroy.ts";
import { sandbox } from "../support/sandbox.ts";
import { tempFolder } from "../support/temp.ts";

const RELEASED = Bun.zstdDecompressSync(readFileSync(join(import.meta.dir, "../fixtures/stores/0.1.0/store.zst")));

function withReleasedStore(home = tempFolder()) {
  mkdirSync(home, { recursive: true, mode: 0o700 });
  writeFileSync(storePath(home), RELEASED);
  return home;
}

const tablesOf = (store): string[] =>
  store.column(
    "SELECT name FROM pragma_table_list WHERE schema = 'main' AND type IN ('table', 'virtual') AND name NOT GLOB 'sqlite_*'",
  );
const columnsOf = (store, table: string) => store.all("SELECT * FROM pragma_table_info(?)", table);
const tablesWith = (store, column: string) =>
  tablesOf(store).filter((table) => columnsOf(store, table).some(({ name }) => name === column));
const rowsWith = (store, table: string, column: string, value: unknown) =>
  store.value(`SELECT count(*) FROM ${table} WHERE ${column} = ?`, value);

/** Gives each table that has the column a row with this value, unless it has one. */
function fill(store, column: string, value: unknown) {
  const tables = tablesWith(store, column);
  for (const table of tables.filter((each) => rowsWith(store, each, column, value) === 0)) {
    const needed = columnsOf(store, table).filter((each) => each.name === column || each.notnull || each.pk);
    const values = needed.map(({ name, type }) => (name === column ? value : type === "TEXT" ? "[]" : 900));
    store.run(
      `INSERT INTO ${table} (${needed.map(({ name }) => `"${name}"`)}) VALUES (${needed.map(() => "?")})`,
      ...values,
    );
  }
  return tables;
}

test("every table is declared by exactly one subject", () => {
  using store = openStore(tempFolder(), "write");
  expect(
    Object.values(HOLDINGS)
      .flatMap(({ tables }) => tables)
      .sort(),
  ).toEqual(tablesOf(store).sort());
});

test("a merge moves the rows of every table that has a project", () => {
  using store = openStore(withReleasedStore(), "write");
  const from = store.get("SELECT * FROM projects");
  store.run("INSERT INTO projects (seq, id, name) VALUES (77, 'other', 'other')");
  const tables = fill(store, "project", from.seq);
  expect(tables.length).toBeGreaterThanOrEqual(15);

  mergeProjects(store, from, { seq: 77, id: "other", name: "other" });
  expect(tables.filter((table) => rowsWith(store, table, "project", from.seq) > 0)).toEqual([]);
  expect(tables.filter((table) => rowsWith(store, table, "project", 77) === 0)).toEqual([]);
});

test("a purge leaves no row that names the entry", () => {
  using store = openStore(withReleasedStore(), "write");
  const seq = store.value("SELECT seq FROM entries WHERE shared NOT NULL");
  // Code is taken out of the index, and cannot be purged.
  const tables = fill(store, "entry", seq).filter((table) => table !== "code_chunks");
  expect(tables).toContain("revisions");
  destroyEntries(store, [seq]);
  expect(tables.filter((table) => rowsWith(store, table, "entry", seq) > 0)).toEqual([]);
});

test("a purge of a conversation leaves no row that names it, but where its file was", () => {
  using store = openStore(withReleasedStore(), "write");
  const id = store.value("SELECT id FROM conversations WHERE client = 'claude'");
  const tables = fill(store, "conversation", id);
  destroyConversation(store, id);
  expect(tables.filter((table) => rowsWith(store, table, "conversation", id) > 0)).toEqual(["transcripts"]);
});

test("facts follow a merge of a project that has no folder", async () => {
  const box = await sandbox();
  await box.json(["remember", "A note"]);
  await box.json(["fact", "add", "billing", "uses", "Postgres", "--project", "elsewhere"]);
  await box.json(["project", "merge", "elsewhere", "project"]);
  expect((await box.json(["fact", "query", "billing"])).facts).toMatchObject([{ object: "Postgres" }]);
  expect((await box.json(["fact", "query", "billing"], { cwd: box.userHome })).facts).toEqual([]);
});

test.each([
  ["the only project", "", "project"],
  ["a project of their own, among several", "INSERT INTO projects VALUES (50, 'second', 'second')", "recovered-40"],
])("facts that an earlier merge orphaned go to %s", async (_, setUp, name) => {
  const box = await sandbox();
  {
    using db = new Database(storePath(withReleasedStore(box.home)));
    db.run(`UPDATE facts SET project = 40; ${setUp}`);
  }
  expect((await box.json(["fact", "query", "billing", "--project", name])).facts).toMatchObject([
    { object: "Postgres" },
  ]);
  expect((await box.json(["fact", "query", "billing"], { cwd: box.userHome })).facts).toEqual([]);
  expect((await box.run(["project", "list"])).stderr.includes(`project merge ${name}`)).toBe(name !== "project");
});
