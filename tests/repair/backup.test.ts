import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { change } from "../exchange/import/support.ts";
import { agent, PATIENT, said } from "../hooks/agent.ts";
import { sandbox } from "../support/sandbox.ts";

function query(path: string, sql: string) {
  using db = new Database(path, { readonly: true });
  return db.query(sql).values().flat();
}

test("a backup taken while an agent writes is sound, private, and holds every save acknowledged before it", async () => {
  const box = await sandbox();
  const { call } = await box.mcp();
  let saved = 0;
  let isDone = false;
  const save = async () => {
    expect((await call("remember", { text: `Note ${saved}` })).isError).toBe(false);
    saved++;
  };
  await save();
  const writing = (async () => {
    while (!isDone) await save();
  })();
  const before = saved;
  const { path } = await box.json(["backup"]);
  isDone = true;
  await writing;

  expect(path).toStartWith(join(box.home, "backups"));
  expect(statSync(path).mode & 0o777).toBe(0o600);
  expect(query(path, "PRAGMA integrity_check")).toEqual(["ok"]);
  expect(query(path, "SELECT count(*) FROM entries JOIN revisions ON entry = seq")[0]).toBeGreaterThanOrEqual(before);
});

test("a restore keeps what it replaces, and an open agent carries on with the restored store", async () => {
  const box = await sandbox();
  const { call } = await box.mcp();
  await call("remember", { text: "early note" });
  const { path } = await box.json(["backup"]);
  await call("remember", { text: "late note" });

  const { kept } = await box.json(["backup", "restore", basename(path)]);
  await call("remember", { text: "next note" });
  expect((await box.found("note")).sort()).toEqual(["early note", "next note"]);
  await box.json(["backup", "restore", kept]);
  expect((await box.found("note")).sort()).toEqual(["early note", "late note"]);
});

test("a purge takes only its own text out of the backups under the home, and no restore brings it back", async () => {
  const box = await sandbox();
  await box.json(["remember", "harmless note"]);
  const note = await box.json(["remember", "note on zebrafinch"]);
  const fact = await box.json(["fact", "add", "door", "opens to", "quetzal"]);
  const inside = await box.json(["backup"]);
  const outside = await box.json(["backup", "../usb/"]);
  expect(outside.path).toStartWith(join(box.root, "usb/backup-"));
  await box.json(["fact", "purge", fact.id, "--yes"]);
  expect(await box.filesHolding("quetzal")).toEqual([]);
  await box.json(["forget", note.id, "--purge", "--yes"]);
  expect(await box.filesHolding("zebrafinch")).toEqual([]);
  expect(query(inside.path, "SELECT text FROM entries")).toEqual(["harmless note"]);

  await box.json(["backup", "restore", outside.path]);
  expect(await box.found("note")).toEqual(["harmless note"]);
  expect([...(await box.filesHolding("zebrafinch")), ...(await box.filesHolding("quetzal"))]).toEqual([]);
});

test("a purged conversation leaves the backups with its transcript, and a restore does not end a pause", async () => {
  const box = await sandbox({ env: PATIENT });
  const first = agent(box, "claude");
  await first.turn("Tell me about the zebrafinch");
  const { path } = await box.json(["backup"]);
  expect(query(path, "SELECT count(*) > 0 FROM archive")).toEqual([1]);
  await box.json(["forget", "--session", first.id, "--purge", "--yes"]);
  expect(await box.filesHolding("zebrafinch")).toEqual([]);
  expect(query(path, "SELECT count(*) FROM archive")).toEqual([0]);

  await box.json(["pause"]);
  await box.json(["backup", "restore", path]);
  await agent(box, "claude").turn("Off the record");
  expect(said(box)).toEqual([]);
});

test("a copy that is damaged, foreign or newer changes nothing", async () => {
  const box = await sandbox();
  await box.json(["remember", "standing note"]);
  const copy = async (name: string) => (await box.json(["backup", join(box.root, name)])).path;
  const cut = await copy("cut");
  writeFileSync(cut, readFileSync(cut).subarray(0, 20_000));
  const causes = [
    [cut, "damaged"],
    [change(join(box.root, "foreign"), "CREATE TABLE other (x)"), "not a Moorline backup"],
    [change(await copy("newer"), "PRAGMA user_version = 999"), "newer Moorline"],
    [join(box.home, "memory.sqlite3"), "the store itself"],
  ];
  for (const [path, cause] of causes) {
    expect(await box.run(["backup", "restore", path])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(cause),
    });
  }
  expect((await box.run(["backup", cut])).stderr).toContain("exists already");
  expect(await box.found("note")).toEqual(["standing note"]);
});

test("a store too damaged to open is set aside and restored, and a backup also fills a new home", async () => {
  const box = await sandbox();
  const next = await sandbox();
  await box.json(["remember", "standing note", "--global"]);
  const { path } = await box.json(["backup"]);
  for (const ending of ["-wal", "-shm"]) rmSync(join(box.home, `memory.sqlite3${ending}`), { force: true });
  writeFileSync(join(box.home, "memory.sqlite3"), "garbage ".repeat(1000));

  expect(readdirSync((await box.json(["backup", "restore", path])).kept)).toContain("memory.sqlite3");
  await next.json(["backup", "restore", path]);
  for (const each of [box, next]) expect(await each.found("note")).toEqual(["standing note"]);
  const device = "SELECT value FROM meta WHERE key = 'device'";
  expect(next.sql(device).flat()).not.toEqual(query(path, device));
});
