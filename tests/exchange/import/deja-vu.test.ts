// deja-vu itself wrote these notes: see tests/fixtures/import/deja-vu/regenerate.ts.
import { expect, test } from "bun:test";
import { join } from "node:path";
import { sandbox } from "../../support/sandbox.ts";
import { writeFiles } from "../../support/temp.ts";
import { entries, fixture, importChecked, texts } from "./support.ts";

const NOTES = fixture("deja-vu/notes.jsonl");
const FILES = { ".local/share/deja/notes.jsonl": NOTES, ".config/deja/tombstones": fixture("deja-vu/tombstones") };
const line = (project: string, rest = {}) =>
  JSON.stringify({ ts: "2026-03-04T09:00:00Z", project, text: project, ...rest });

test("a decision is its last correction, and what was forgotten stays out in any time zone", async () => {
  const box = await sandbox({ env: { TZ: "America/Los_Angeles" } });
  writeFiles(box.userHome, FILES);
  await importChecked(box, ["--from", "deja-vu"], "deja-vu");
  const decision = { kind: "decision", project: "tide-tables", created_at: "2026-03-01T09:00:00Z" };
  const { ts } = JSON.parse(NOTES.split("\n")[0]);
  expect(entries(box)).toMatchObject([
    {
      text: "The north gauge drifts.",
      project: "tide-tables",
      tags: ["gauges"],
      created_at: new Date(ts).toISOString(),
    },
    { text: "Предпочитает короткие ответы.", project: null },
    { ...decision, text: "Where do readings go?\n\nReadings go to Postgres.", tags: ["storage"], state: "active" },
    { ...decision, text: expect.stringMatching(/for a day.\n\nRejected: Storm surges/), state: "archived" },
    { ...decision, text: expect.stringContaining("Monday"), state: "superseded" },
    { ...decision, text: expect.stringContaining("kelp"), state: "archived" },
  ]);

  const correction = line("code/tide-tables", { kind: "promoted", session: "claude:aaaa1111", state: "Rejected" });
  writeFiles(box.userHome, { ".local/share/deja/notes.jsonl": NOTES + correction });
  expect(await box.json(["import", "--from", "deja-vu"])).toMatchObject({ imported: 0, revised: 1 });
  expect(entries(box)[2].state).toBe("archived");
  for (const _ of [1, 2]) await box.json(["import", "--undo", "last", "--yes"]);
  expect(texts(box)).toEqual([]);
});

test("a shortened name finds its folder, and an excluded project stays out", async () => {
  const box = await sandbox();
  for (const folder of ["one/api", "two/api", "one/my-cool-app"]) {
    await box.json(["remember", "Seed"], { cwd: box.commit({ "a.txt": folder }, join(box.root, folder)) });
  }
  writeFiles(box.userHome, { ".config/deja/exclude": "# clients\nClient", "code/site/a.txt": "" });
  const names = ["two/api", "cool/app", "code/site", "big/client", "plain", "plain"];
  writeFiles(box.cwd, { "copy.jsonl": `${names.map((name) => line(name)).join("\r\n")}\r\n{broken` });
  const { stdout } = await box.run(["import", "copy.jsonl", "--json"]);
  expect(JSON.parse(stdout)).toMatchObject({ source: "deja-vu", errors: [{ line: 7 }] });
  expect(
    entries(box)
      .slice(3)
      .map(({ project }) => project),
  ).toEqual(["api-2", "my-cool-app", "site", "plain", "plain"]);
});

test("notes that were once imported as JSON Lines are not added again", async () => {
  const box = await sandbox();
  writeFiles(box.cwd, { "notes.jsonl": NOTES.split("\n", 3).join("\n") });
  await box.json(["import", "notes.jsonl", "--from", "jsonl"]);
  expect(await box.json(["import", "notes.jsonl"])).toMatchObject({ source: "deja-vu", imported: 0 });
  expect(entries(box)[0].project).toBe("tide-tables");
});

test("other JSON Lines with a ts are not taken for deja-vu's", async () => {
  const box = await sandbox();
  writeFiles(box.cwd, { "notes.jsonl": line("api", { session: "s", speaker: "ann" }) });
  expect(await box.json(["import", "notes.jsonl"])).toMatchObject({ source: "jsonl", imported: 1 });
});
