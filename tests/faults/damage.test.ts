import { describe, expect, test } from "bun:test";
import {
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { storePath } from "../../src/store/db/store.ts";
import { agent, PATIENT, said } from "../hooks/agent.ts";
import { eventually, type Sandbox, sandbox } from "../support/sandbox.ts";
import { times } from "./chance.ts";
import { damageRepeatedly, edit, pagesOf, putAtRest, spoilPages } from "./damage.ts";
import { assertSound } from "./soundness.ts";

const notes = (label: string, count: number) => times(count, (n) => `${label}${n} ${"some words ".repeat(40)}`.trim());
const save = (box: Sandbox, texts: string[]) => box.importLines(texts.map((text) => ({ text })));
const stored = (box: Sandbox) => box.sql("SELECT id, project, text FROM entries WHERE kind = 'note' ORDER BY seq");

async function failures(box: Sandbox) {
  const { checks } = JSON.parse((await box.run(["doctor", "--json"])).stdout);
  return checks.filter(({ level }) => level === "FAIL");
}

describe("a store that cannot be read at all is named, kept as it is, and replaced by its backup", () => {
  test.each([
    ["emptied", "it is empty", (path) => truncateSync(path, 0)],
    ["cut to its first page", "is damaged", (path) => truncateSync(path, 4096)],
    ["overwritten", "not a database", (path) => writeFileSync(path, "no database ".repeat(900))],
    ["another program's", "another program", (path, box) => [rmSync(path), box.sql("CREATE TABLE entries (id)")]],
  ])("%s", async (_name, cause, spoil) => {
    const box = await sandbox();
    const texts = notes("early", 20);
    await save(box, texts);
    await box.json(["backup"]);
    const path = await putAtRest(box);
    spoil(path, box);
    const original = readFileSync(path);

    expect(await failures(box)).toMatchObject([
      { detail: expect.stringContaining(cause), fix: expect.stringContaining("moorline repair") },
    ]);
    expect(await box.run(["remember", "no"])).toMatchObject({ code: 1, stdout: "" });
    expect(await box.run(["repair"])).toMatchObject({ code: 2, stderr: expect.stringContaining("--yes") });
    const repaired = await box.json(["repair", "--yes"]);
    expect(repaired).toMatchObject({ from_store: 0, from_backup: 20, lost: null });
    expect(readFileSync(storePath(repaired.kept)).equals(original)).toBe(true);
    assertSound(box, texts);
  });
});

test("with no backup, a lost header, index or page of entries costs no note, link, fact or message", async () => {
  const box = await sandbox({ env: PATIENT });
  box.commit({ "bill.ts": "export function total() { return 1 }\n" });
  const { id } = await box.json(["remember", "Rounding happens in `total` in bill.ts"]);
  await box.json(["link", id, (await box.json(["remember", "Cents are integers"])).id]);
  await box.json(["fact", "add", "billing", "uses", "Postgres"]);
  await agent(box, "claude").turn("Ship on Fridays");
  await save(box, notes("note", 60));
  await box.json(["index"]);
  const before = stored(box);
  const messages = said(box);
  const path = await putAtRest(box);
  const leaves = pagesOf(box, "entries");
  spoilPages(path, [leaves[0], leaves[3], ...pagesOf(box, "keywords_data"), ...pagesOf(box, "entries_by_hash")]);
  edit(path, (bytes) => bytes.fill(0, 0, 100));

  const repaired = await box.json(["repair", "--yes"]);
  expect(repaired.from_history).toBeGreaterThan(5);
  await box.json(["status", "--wait"]);
  expect([stored(box), said(box)]).toEqual([before, messages]);
  expect(box.sql("SELECT (SELECT count(*) FROM links), (SELECT count(*) FROM facts)")).toEqual([[1, 1]]);
  expect((await box.json(["search", "rounding"])).hits[0]).toMatchObject({ id, status: "fresh" });
  expect(await box.found("total", ["--in", "code"])).toHaveLength(1);
  assertSound(box);
  expect(await failures(box)).toEqual([]);
  expect(await box.json(["repair"])).toEqual({ repaired: false });
});

test("a backup fills the gaps, and undoes no later edit or purge", async () => {
  const box = await sandbox();
  const revised = await box.json(["remember", "old wording"]);
  const purged = await box.json(["remember", "zebrafinch"]);
  await box.importLines([{ text: "a message has no history", session: "chat" }]);
  const { path: backup } = await box.json(["backup", "../outside.sqlite3"]);
  await box.json(["revise", revised.id, "new wording"]);
  await box.json(["forget", purged.id, "--purge", "--yes"]);
  cpSync(backup, join(box.home, "backups/brought-back.sqlite3"));
  writeFileSync(join(box.home, "backups/newer-but-damaged.sqlite3"), readFileSync(backup).subarray(0, 9000));
  spoilPages(await putAtRest(box), pagesOf(box, "entries"));

  expect(await box.json(["repair", "--yes"])).toMatchObject({ from_store: 0, from_backup: 2, lost: 0 });
  expect(box.sql("SELECT text FROM entries").flat()).toEqual(["new wording", "a message has no history"]);
  expect((await box.run(["forget", revised.id, "--purge", "--yes"])).stderr).toMatch(/did not reach .*damaged-/);
});

test("a letter that changed on the disk, which SQLite cannot see, is found and put right under an open agent", async () => {
  const box = await sandbox();
  const { call } = await box.mcp();
  await call("remember", { text: "The limit is 1000 requests" });
  box.sql("UPDATE entries SET text = 'The limit is 9000 requests'");

  expect(await failures(box)).toMatchObject([{ detail: expect.stringContaining("1 row of entries") }]);
  expect((await box.run(["repair", "--yes"])).stdout).toContain("No entry was lost");
  expect((await call("remember", { text: "The limit is per minute" })).isError).toBe(false);
  assertSound(box, ["The limit is 1000 requests", "The limit is per minute"]);
});

test("saves that race with a repair are either kept or refused", async () => {
  const box = await sandbox();
  await save(box, notes("note", 300));
  box.sql("UPDATE entries SET text = 'changed' WHERE seq = 1");
  const { call } = await box.mcp();
  const acknowledged: string[] = [];
  let isRepaired = false;
  const repairing = box.json(["repair", "--yes"]).finally(() => {
    isRepaired = true;
  });
  for (let n = 0; !isRepaired; n++) {
    const { text, isError } = await call("remember", { text: `racer${n}` });
    if (isError) expect(text).toMatch(/nothing was changed/);
    else acknowledged.push(`racer${n}`);
    await Bun.sleep(5);
  }
  await repairing;
  assertSound(box, acknowledged);
});

test("random cuts, flipped bits and spoilt pages cost nothing that a backup holds", async () => {
  expect((await damageRepeatedly(3, 1)).repaired).toBeGreaterThan(0);
});

describe("automatic backups", () => {
  const backups = (box: Sandbox) =>
    existsSync(join(box.home, "backups"))
      ? readdirSync(join(box.home, "backups")).filter((name) => /\.sqlite3$/.test(name))
      : [];

  test("the first comes unasked after an hour of use", async () => {
    const box = await sandbox();
    await box.json(["remember", "kept"]);
    await box.json(["list"]);
    expect(backups(box)).toEqual([]);
    utimesSync(join(box.home, "backup.stamp"), 1, new Date(Date.now() - 3_700_000));
    await box.json(["list"]);
    await eventually(() => backups(box).length === 1);
  });

  test("only the oldest automatic ones go, and never for a store that is damaged or was deleted", async () => {
    const box = await sandbox({ env: { MOORLINE_BACKUPS_KEPT: "2" } });
    const made = async (...flags: string[]) => (await box.json(["backup", ...flags])).path.split("/").at(-1);
    await box.json(["remember", "kept"]);
    const [byHand, _oldest, ...latest] = [
      await made(),
      await made("--rotate"),
      await made("--rotate"),
      await made("--rotate"),
    ];
    expect(backups(box).sort()).toEqual([...latest, byHand]);

    box.sql("UPDATE entries SET text = 'changed'");
    expect(await box.run(["backup", "--rotate"])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("damaged"),
    });
    rmSync(await putAtRest(box));
    expect(await box.run(["backup", "--rotate"])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("missing"),
    });
    await box.json(["backup", "restore", byHand]);
    const anew = [await made("--rotate"), await made("--rotate")];
    expect(backups(box).sort()).toEqual([...latest, byHand, ...anew].sort());
  });
});
