import { expect, test } from "bun:test";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { storePath } from "../../src/store/db/store.ts";
import { sandbox } from "../support/sandbox.ts";
import { edit, putAtRest } from "./damage.ts";
import { ORIGINS, SCHEMA_HARMS, sweepSchema } from "./schema-damage.ts";
import { assertSound } from "./soundness.ts";

const origins = Object.keys(ORIGINS);

test.each([
  ...Object.keys(SCHEMA_HARMS).map((harm, index) => [harm, origins[index % origins.length]]),
  ["a byte of a definition", "released"],
  ["a whole page", "upgraded"],
])("damage to %s costs a %s store no row", async (harm, origin) => {
  expect((await sweepSchema(origin, harm, 3, 1)).failures).toEqual([]);
});

test.each([
  ["the count of free pages", 39, 232],
  ["the text encoding", 59, 132],
])("damage to %s, which SQLite's own check misses, is repaired", async (_field, at, value) => {
  const box = await sandbox();
  await ORIGINS.released(box);
  edit(storePath(box.home), (bytes) => bytes.fill(value, at, at + 1));
  expect(await box.json(["repair", "--yes"])).toMatchObject({ repaired: true, lost: 0, damaged_tables: [] });
  await box.json(["remember", "written afterwards"]);
  await box.json(["backup"]);
  assertSound(box, ["written afterwards"]);
});

test.each([0, -1])(
  "a schema version of %d is reported as damage, and not as a store being created",
  async (version) => {
    const box = await sandbox();
    await ORIGINS.released(box);
    edit(storePath(box.home), (bytes) => {
      bytes.writeInt32BE(version, 60);
      return bytes;
    });
    const advice = /is damaged .* `moorline repair`/;
    expect(await box.run(["list"])).toMatchObject({ code: 1, stderr: expect.stringMatching(advice) });
    const stdin = JSON.stringify({
      hook_event_name: "UserPromptSubmit",
      session_id: "s",
      cwd: box.cwd,
      prompt: "Zebra",
    });
    await box.run(["hook", "--client", "claude"], { stdin });
    expect(readFileSync(join(box.home, "hooks.log"), "utf8")).toMatch(advice);
    expect(await box.json(["repair", "--yes"])).toMatchObject({ repaired: true, lost: 0 });
  },
);

const spoilDefinition = (bytes: Buffer) => {
  bytes.write("X", bytes.indexOf("CREATE TABLE revisions"));
  return bytes;
};

test("saves that are only in the log outlast a bad definition", async () => {
  const box = await sandbox();
  const crashed = await sandbox();
  await box.json(["remember", "in the file"]);
  await putAtRest(box);
  await (await box.mcp()).call("remember", { text: "in the log" });
  cpSync(box.home, crashed.home, { recursive: true });
  edit(storePath(crashed.home), spoilDefinition);

  expect(await crashed.json(["repair", "--yes"])).toMatchObject({ from_store: 2, lost: 0 });
  assertSound(crashed, ["in the file", "in the log"]);
});

test("a damaged store of a newer schema is left for the version that knows it", async () => {
  const box = await sandbox();
  await box.json(["remember", "kept"]);
  box.sql("PRAGMA user_version = 99");
  edit(await putAtRest(box), spoilDefinition);
  expect(await box.run(["repair", "--yes"])).toMatchObject({ code: 1, stderr: expect.stringContaining("Upgrade") });
});

test("a byte that renames a column leads to repair", async () => {
  const box = await sandbox();
  await box.json(["remember", "kept"]);
  edit(await putAtRest(box), (bytes) => {
    bytes.write("  tixt", bytes.indexOf("  text TEXT", bytes.indexOf("CREATE TABLE entries")));
    return bytes;
  });
  expect(await box.run(["remember", "more"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("moorline repair"),
  });
  expect(await box.json(["repair", "--yes"])).toMatchObject({ from_store: 1, lost: 0 });
});
