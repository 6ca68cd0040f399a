import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { MIGRATIONS } from "../../src/store/db/migrations.ts";
import { journalModeFor, openStore } from "../../src/store/db/store.ts";
import { saveNote } from "../../src/store/entries/save.ts";
import { purgeEntries } from "../../src/transfer/purge/purge.ts";
import { sandbox } from "../support/sandbox.ts";
import { tempFolder } from "../support/temp.ts";

function homeWithNote() {
  const home = tempFolder();
  using store = openStore(home, "write");
  saveNote(store, { project: 0, text: "kept" });
  return home;
}

test("a migration runs after a backup, which a purge later reaches", () => {
  const home = homeWithNote();
  const backup = join(home, "backups", `schema-${MIGRATIONS.length}.sqlite3`);
  using store = openStore(home, "write", [...MIGRATIONS, "CREATE TABLE later AS SELECT seq FROM entries"]);

  expect(store.column("SELECT seq FROM later")).toEqual([1]);
  {
    using copy = new Database(backup, { readonly: true });
    expect(copy.query("SELECT text, user_version FROM entries, pragma_user_version").values()).toEqual([
      ["kept", MIGRATIONS.length],
    ]);
  }
  purgeEntries(store, [1]);
  expect(existsSync(backup)).toBe(false);
});

test("a migration that fails changes nothing", () => {
  const home = homeWithNote();
  expect(() => openStore(home, "write", [...MIGRATIONS, "DELETE FROM entries; SELECT no_such_column"])).toThrow(
    "no_such_column",
  );
  using store = openStore(home, "peek");
  expect(store.column("SELECT text FROM entries")).toEqual(["kept"]);
});

test("a newer schema is refused, also by a server that was already running", async () => {
  const box = await sandbox();
  const { call } = await box.mcp();
  await call("remember", { text: "before" });
  box.sql("PRAGMA user_version = 999");

  expect(await call("remember", { text: "after" })).toMatchObject({
    isError: true,
    text: expect.stringContaining("newer Moorline"),
  });
  expect(await box.run(["search", "before"])).toMatchObject({ code: 1, stderr: expect.stringContaining("Upgrade") });
  expect(box.sql("SELECT text FROM entries")).toEqual([["before"]]);
});

test("a damaged file and another program's database are named and left alone", async () => {
  const box = await sandbox();
  const path = join(box.home, "memory.sqlite3");
  mkdirSync(box.home);
  writeFileSync(path, "not a database ".repeat(500));
  expect(await box.run(["remember", "x"])).toMatchObject({ code: 1, stderr: expect.stringContaining("is damaged") });
  expect(await Bun.file(path).text()).toBe("not a database ".repeat(500));

  rmSync(path);
  box.sql("CREATE TABLE theirs (a)");
  expect(await box.run(["remember", "x"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("another program"),
  });
  expect(box.sql("SELECT name FROM sqlite_master")).toEqual([["theirs"]]);
});

test("a running server does not write into a store that was deleted under it", async () => {
  const box = await sandbox();
  const { call } = await box.mcp();
  await call("remember", { text: "old home" });
  rmSync(box.home, { recursive: true });
  await call("remember", { text: "new home" });
  expect(await box.found("home")).toEqual(["new home"]);
});

test("SQLite versions with the checkpoint bug go without WAL", () => {
  expect(["3.39.4", "3.44.5", "3.50.6", "3.51.2"].map(journalModeFor)).toEqual(Array(4).fill("truncate"));
  expect(["3.44.6", "3.50.7", "3.51.3", "3.54.1"].map(journalModeFor)).toEqual(Array(4).fill("wal"));
});

const canMount = Bun.which("unshare") && Bun.spawnSync(["unshare", "-rm", "true"]).success;

test.skipIf(!canMount)(
  "with a read-only home, as in a sandbox, reads work and a write points to the MCP tool",
  async () => {
    const box = await sandbox({ model: true });
    await box.json(["remember", "readable anywhere", "--wait"]);
    await box.json(["worker", "--stop"]);
    const script = 'mount --bind "$HOME" "$HOME" && mount -o remount,ro,bind "$HOME" && exec "$@"';
    const sandboxed = (args: string[]) => box.run(args, {}, ["unshare", "-rm", "sh", "-c", script, "sh"]);

    expect(JSON.parse((await sandboxed(["search", "readable", "--json"])).stdout)).toMatchObject({
      semantic: false,
      hits: [{ text: "readable anywhere" }],
    });
    expect(await sandboxed(["remember", "no"])).toMatchObject({ code: 1, stderr: expect.stringContaining("MCP tool") });
  },
);
