import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { join } from "node:path";
import { sandbox } from "../support/sandbox.ts";

test("16 processes start on a missing store and write; killing half loses no acknowledged save", async () => {
  const box = await sandbox();
  const servers = await Promise.all(Array.from({ length: 16 }, () => box.mcp()));
  const acknowledged: string[] = [];

  await Promise.all(
    servers.map(async ({ call, pid }, writer) => {
      for (let save = 0; save < 20; save++) {
        const text = `w${writer}s${save} ${"padding ".repeat(500)}`.trim();
        const saving = call("remember", { text }).catch(() => undefined);
        const dies = writer % 2 === 0 && save === writer;
        if (dies) await Bun.sleep(writer / 4).then(() => process.kill(pid, "SIGKILL"));
        const reply = await saving;
        if (reply) acknowledged.push(text);
        if (dies) return;
        expect(reply?.text).toStartWith("Saved");
      }
    }),
  );

  const stored = box.sql("SELECT text FROM entries").flat();
  expect(acknowledged.length).toBeGreaterThanOrEqual(8 * 20 + 56);
  expect(new Set(stored).size).toBe(stored.length);
  const { call } = await box.mcp();
  for (const [word] of acknowledged.map((text) => text.split(" "))) {
    expect((await call("search", { query: word, limit: 1 })).text).toContain(`${word} `);
  }
  expect(box.sql("PRAGMA integrity_check")).toEqual([["ok"]]);
  expect(box.sql("SELECT count(*) FROM projects")).toEqual([[1]]);
});

test("16 commands launched at once on a missing store all succeed", async () => {
  const box = await sandbox();
  const saves = await Promise.all(Array.from({ length: 16 }, (_, n) => box.json(["remember", `note ${n % 8}`])));
  expect(saves.filter(({ created }) => created)).toHaveLength(8);
  expect(new Set(saves.map(({ id }) => id)).size).toBe(8);
});

test("two servers each find all of both's saves, by keyword at once and by meaning soon", async () => {
  const box = await sandbox({ model: true });
  const servers = [await box.mcp(), await box.mcp()];
  await Promise.all(
    servers.map(async ({ call }, side) => {
      for (let n = 0; n < 20; n++) await call("remember", { text: `The puppy ${side}-${n} barks in the kennel` });
    }),
  );
  const counts = (query: string) =>
    Promise.all(
      servers.map(async ({ call }) => (await call("search", { query, limit: 50 })).text.match(/puppy/g)?.length),
    );

  expect(await counts("kennel")).toEqual([40, 40]);
  await box.json(["status", "--wait"]);
  expect(await counts("noisy dogs")).toEqual([40, 40]);
});

test("a save outwaits a write lock held for three seconds, and a search does not wait at all", async () => {
  const box = await sandbox();
  await box.json(["remember", "first"]);
  using holder = new Database(join(box.home, "memory.sqlite3"));
  holder.run("BEGIN IMMEDIATE");
  const saving = box.json(["remember", "second"]);

  expect(await box.found("first second")).toEqual(["first"]);
  await Bun.sleep(3000);
  holder.run("COMMIT");
  expect((await saving).created).toBe(true);
});
