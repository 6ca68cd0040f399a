// mem0 itself wrote these stores: see the two regenerate scripts in tests/fixtures/import/mem0.
import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { $ } from "bun";
import * as fc from "fast-check";
import { UserError } from "../../../src/base/errors.ts";
import { pickledData } from "../../../src/transfer/exchange/reading/pickle.ts";
import { UnpackLimit, zippedFiles } from "../../../src/transfer/exchange/reading/zip.ts";
import { sandbox } from "../../support/sandbox.ts";
import { writeFiles } from "../../support/temp.ts";
import { change, entries, fixture, importChecked, texts } from "./support.ts";

const DEPLOYS = "Deploys go out on Tuesday.";
const ANSWERS = "Предпочитает короткие ответы.";
const STAGING = "The staging host is called kelp.";
const QDRANT = "collection/mem0/storage.sqlite";
const EXPORT = join(import.meta.dir, "../../fixtures/import/mem0/memories_export_dev.zip");
const uuid = (digit: number) => `${digit}`.repeat(32).replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");

function place(folder: string, file: string, name: string) {
  const content = fixture(`mem0/${name}`);
  if (name.endsWith(".sql")) change(join(folder, file), content);
  else writeFiles(folder, { [file]: content, "mem0.faiss": "" });
  return folder;
}

test.each([
  ["qdrant.sql", QDRANT, ""],
  ["chroma.sql", "chroma.sqlite3", ""],
  ["faiss.json", "mem0.json", ""],
  ["get-all.json", "memories.json", "memories.json"],
  ["node-vectors.sql", "vector_store.db", ""],
  ["node-get-all.json", "all.json", "all.json"],
])("%s: memories keep their project, tags and dates, and an expired one is archived", async (name, file, given) => {
  const box = await sandbox();
  const path = join(place(join(box.root, "store"), file, name), given);
  expect(await importChecked(box, [path], "mem0")).toMatchObject({ failed: 0, warnings: [] });
  const created_at = /"createdAt":"([^"]+)/.exec(fixture(`mem0/${name}`))?.[1] ?? "2026-03-01T09:00:00Z";
  expect(entries(box)).toMatchObject([
    { text: DEPLOYS, kind: "decision", project: "tide-tables", tags: ["release", "user:dev"], created_at },
    { text: ANSWERS, project: null, state: "active" },
    { text: STAGING, state: "archived" },
  ]);
  await box.json(["import", "--undo", "last", "--yes"]);
  expect(texts(box)).toEqual([]);
});

test.each(["history.sql", "node-history.sql"])("%s: a memory is its last wording, unless deleted", async (name) => {
  const box = await sandbox();
  const path = join(place(box.cwd, "events.db", name), "events.db");
  const { warnings } = await importChecked(box, [path], "mem0");
  expect(warnings).toMatchObject([{ message: expect.stringContaining("no projects"), records: 3 }]);
  expect(texts(box)).toEqual([DEPLOYS, ANSWERS, STAGING]);
});

test("the history in its usual place brings a new wording, and takes nothing from what the vector store gave", async () => {
  const box = await sandbox();
  await box.json(["import", place(join(box.root, "qdrant"), QDRANT, "qdrant.sql")]);
  const before = entries(box);
  const folder = place(join(box.userHome, ".mem0"), "history.db", "history.sql");
  expect(await box.json(["import", "--from", "mem0"])).toMatchObject({ imported: 0, revised: 0 });
  change(join(folder, "history.db"), "UPDATE history SET new_memory = 'Never.' WHERE event = 'UPDATE'");
  await box.json(["import", "--from", "mem0"]);
  expect(entries(box)).toMatchObject([{ text: "Never.", tags: before[0].tags, kind: "decision" }, ...before.slice(1)]);
});

// Made from the platform's OpenAPI description.
test("the platform's pages: the plugin's name for a repository, a replaced memory, and a bad one", async () => {
  const box = await sandbox();
  const checkout = box.commit({ "a.txt": "" }, join(box.root, "tides"));
  await $`git -C ${checkout} remote add origin git@example.com:Harbour/tide-tables.git`.env(box.env);
  await box.json(["remember", "Seed"], { cwd: checkout });
  const mapped = writeFiles(join(box.root, "gauges"), { "a.txt": "" });
  writeFiles(box.userHome, { ".mem0/project_map.json": JSON.stringify({ [mapped]: "own-name" }) });
  const results = [
    { id: uuid(1), memory: "MySQL", app_id: "Harbour-tide-tables", user_id: "a", replaced_by: uuid(2) },
    { id: uuid(2), memory: "Postgres", app_id: "Harbour-tide-tables", user_id: "b", categories: ["technology"] },
    { id: uuid(3), memory: "Undated", created_at: "soon" },
    { id: uuid(4), memory: "Mapped", app_id: "own-name", metadata: null, expiration_date: "2999-01-01" },
  ];
  writeFiles(box.cwd, { "page.json": JSON.stringify({ count: 9, next: "?page=2", previous: null, results }) });
  const report = JSON.parse((await box.run(["import", "page.json", "--json"])).stdout);
  expect(report).toMatchObject({
    errors: [{ record: uuid(3) }],
    warnings: ["one page", "several users"].map((words) => ({ message: expect.stringContaining(words) })),
  });
  expect(entries(box).slice(1)).toMatchObject([
    { project: "tides", state: "superseded", superseded_by: entries(box)[2].id },
    { project: "tides", state: "active", tags: ["technology", "user:b"] },
    { project: "gauges", state: "active" },
  ]);
});

test("OpenMemory's database, export and unpacked export hold the same memories", async () => {
  const box = await sandbox();
  const unpacked = join(box.root, "unpacked/memories.json");
  for await (const file of zippedFiles(EXPORT, "export", { wanted: /\.json$/, limit: new UnpackLimit(1e6) })) {
    await Bun.write(unpacked, Buffer.concat(await Array.fromAsync(file.stream())));
  }
  await importChecked(box, [place(join(box.root, "api"), "openmemory.db", "openmemory.sql")], "openmemory");
  expect(entries(box)).toMatchObject([
    { text: DEPLOYS, project: "tide-tables", tags: ["work", "user:dev"], author: "cursor", state: "active" },
    { text: STAGING, project: null, state: "archived" },
    { text: "Reviews are held on Fridays.", state: "archived" },
  ]);
  for (const path of [EXPORT, unpacked]) {
    expect(await box.json(["import", path])).toMatchObject({
      source: "openmemory",
      imported: 0,
      revised: 0,
      skipped: 3,
    });
  }
});

test("a pickle that would run a command is only a bad record", async () => {
  const box = await sandbox();
  const command = `touch ${join(box.root, "ran")}`;
  const pickle = Buffer.from(
    `\x80\x04cos\nsystem\n\x8c${String.fromCharCode(command.length)}${command}\x85R.`,
    "latin1",
  );
  const row = `INSERT INTO points VALUES ('x', X'${pickle.toString("hex")}')`;
  const { code } = await box.run(["import", change(join(box.cwd, "q.sqlite"), fixture("mem0/qdrant.sql") + row)]);
  expect([code, texts(box).length, existsSync(join(box.root, "ran"))]).toEqual([1, 3, false]);
});

test("a pickle that holds itself is only a bad record", async () => {
  const box = await sandbox();
  const text = (word: string) => `\x8c${String.fromCharCode(word.length)}${word}`;
  const fields = ["hash", "h", "data", "Loop", "created_at"].map(text).join("");
  const payload = `}\x94(${fields}h\x00u`;
  const point = `\x80\x04}}${text("__dict__")}}(${text("id")}${text("x")}${text("payload")}${payload}usb.`;
  const row = `INSERT INTO points VALUES ('x', X'${Buffer.from(point, "latin1").toString("hex")}')`;
  const path = change(join(box.cwd, "q.sqlite"), fixture("mem0/qdrant.sql") + row);
  expect((await box.run(["import", path])).stderr).toContain('points x: "created_at" is not a date.');
  expect(texts(box)).toHaveLength(3);
});

test("a damaged pickle is read or refused, and changes no prototype", () => {
  const sound = Buffer.from(/X'(\w+)'/.exec(fixture("mem0/qdrant.sql"))[1], "hex");
  const edits = fc.array(fc.tuple(fc.nat(sound.length - 1), fc.nat(255)), { maxLength: 6 });
  fc.assert(
    fc.property(edits, (edits) => {
      const bytes = Buffer.from(sound);
      for (const [at, byte] of edits) bytes[at] = byte;
      try {
        pickledData(bytes);
      } catch (error) {
        expect(error).toBeInstanceOf(UserError);
      }
    }),
    { seed: 20, numRuns: 2000 },
  );
  const data = pickledData(Buffer.from("\x80\x04}\x8c\x09__proto__}\x8c\x01aK\x01ss.", "latin1"));
  expect([Object.keys(data), data.a]).toEqual([["__proto__"], undefined]);
});
