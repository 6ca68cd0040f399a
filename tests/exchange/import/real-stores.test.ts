import { expect, test } from "bun:test";
import { join } from "node:path";
import { GUIDE, RUNBOOK } from "../../fixtures/import/texts.ts";
import { sandbox } from "../../support/sandbox.ts";
import { writeFiles } from "../../support/temp.ts";
import { change, entries, facts, fixture, importChecked, links, texts } from "./support.ts";

// These stores were written by the programs themselves: see tests/fixtures/import/regenerate.ts.

const POSTGRES = "Tide readings are kept in Postgres, one partition a month.";
const DIARY = "Fixed the leap second in the gauge parser.";

test("MemPalace: drawers are put together again, and the graph is found although it lies elsewhere", async () => {
  const box = await sandbox({ env: { TZ: "Asia/Tokyo" } });
  const palace = join(box.userHome, ".config/mempalace/palace");
  change(join(palace, "chroma.sqlite3"), fixture("mempalace-chroma.sql"));
  change(join(box.userHome, ".mempalace/knowledge_graph.sqlite3"), fixture("mempalace-graph.sql"));

  expect((await box.json(["import", "--list"])).stores).toMatchObject([{ source: "mempalace", path: palace }]);
  await importChecked(box, ["--from", "mempalace"], "mempalace");
  const filed = /\(7, 'filed_at', '([^']+)'/.exec(fixture("mempalace-chroma.sql"))[1];
  expect(entries(box)).toMatchObject([
    { kind: "page", text: GUIDE, project: "tide-tables", source: "/home/dev/tide-tables/guide.md" },
    ...["Which gauge", "How do we", "Who is told"].map((start) => ({
      kind: "message",
      text: expect.stringContaining(start),
    })),
    {
      kind: "note",
      text: POSTGRES,
      topic: "storage",
      project: "tide-tables",
      updated_at: Date.parse(`${filed}+09:00`),
    },
    { kind: "note", text: RUNBOOK },
    { kind: "diary", text: DIARY, author: "claude", topic: "parser", project: null },
  ]);
  const firstOfApril = "2025-03-31T15:00:00Z";
  expect(facts(box)).toMatchObject([
    { says: "Tide Tables stores_readings_in MySQL", valid: ["2024-01-09T15:00:00Z", firstOfApril] },
    { says: "Tide Tables stores_readings_in Postgres", valid: [firstOfApril, null], text: POSTGRES },
  ]);
  const checkout = box.commit({ "README.md": "" }, join(box.root, "tide-tables"));
  expect(await box.found("partition", [], { cwd: checkout })).toEqual([POSTGRES]);
});

test("MemPalace: writes that are only in Chroma's queue are recovered, and deletions there hold", async () => {
  const box = await sandbox();
  const damaged = `${fixture("mempalace-chroma.sql")} DELETE FROM embeddings; DELETE FROM embedding_metadata;`;
  await box.json(["import", change(join(box.root, "copy.db"), damaged)]);
  expect(texts(box).filter((text) => !text.startsWith(">"))).toEqual([GUIDE, POSTGRES, RUNBOOK, DIARY]);
});

test("MemPalace: the sqlite_exact backend, the identity and tunnels; a fact that ends later ends here too", async () => {
  const box = await sandbox();
  const folder = join(box.root, "old-laptop");
  change(join(folder, "palace/sqlite_exact.sqlite3"), fixture("mempalace-exact.sql"));
  const graph = change(join(folder, "knowledge_graph.sqlite3"), fixture("mempalace-graph.sql"));
  const [source, target] = fixture("mempalace-exact.sql")
    .match(/drawer_tide\w+/g)
    .map((drawer_id) => ({ drawer_id }));
  writeFiles(folder, {
    "identity.txt": "I look after gauges.",
    "tunnels.json": JSON.stringify([{ source, target, label: "same host" }]),
  });

  await importChecked(box, [folder], "mempalace");
  expect(texts(box)).toEqual([POSTGRES, RUNBOOK, DIARY, "I look after gauges."]);
  expect(links(box)).toMatchObject([{ type: "related", reason: "same host" }]);

  change(graph, "UPDATE triples SET valid_to = '2026-02' WHERE valid_to IS NULL");
  expect(await box.json(["import", folder])).toMatchObject({ revised: 1, facts: 0 });
  expect(facts(box)[1].valid).toEqual(["2025-04-01", "2026-03-01"]);
  await box.json(["import", "--undo", "last", "--yes"]);
  expect(facts(box)[1].valid).toEqual(["2025-04-01", null]);
});

test("MemPalace: a backend that cannot be read is named", async () => {
  const box = await sandbox();
  const { code, stderr } = await box.run([
    "import",
    writeFiles(join(box.root, "palace"), { "mempalace_embedder.json": "{}" }),
  ]);
  expect([code, stderr]).toEqual([1, expect.stringContaining("other backends cannot be read")]);
});

test("Memory Forge: projects, tags, importance and archived state carry over", async () => {
  const box = await sandbox();
  await importChecked(box, [change(join(box.root, "any.name"), fixture("memory-forge.sql"))], "memory-forge");
  const created_at = `${/'(\d{4}-[^']+)\+00:00'/.exec(fixture("memory-forge.sql"))[1]}Z`;
  expect(entries(box)).toMatchObject([
    {
      text: "Deploys go out on Tuesday.",
      project: "tide-tables",
      tags: ["release", "ops"],
      importance: 5,
      author: "codex",
      created_at,
    },
    { text: "Предпочитает короткие ответы.", project: null, state: "active" },
    { text: "The staging host is called kelp.", state: "archived" },
  ]);
});

test("the official server: observations become notes and relations facts; a glued line is reported", async () => {
  const box = await sandbox();
  const whole = fixture("server-memory.jsonl");
  writeFiles(box.cwd, { "memory.json": whole });
  await importChecked(box, ["memory.json"], "mcp-memory");
  expect(texts(box)).toEqual([
    ...["Tide_Tables: Publishes tide forecasts", "Tide_Tables: Written in Go"],
    ...['Tide_Tables: Calls a gauge a "station"', "港務局: organization"],
  ]);
  expect(facts(box)).toMatchObject([
    { says: "港務局 funds Tide_Tables", subject_type: "organization", valid: [null, null] },
  ]);

  const later = '{"type":"entity","name":"Buoy","entityType":"thing","observations":["Floats, mostly"]}';
  writeFiles(box.cwd, { "memory.json": `${whole}${later}\n${later}` });
  const { code, stdout } = await box.run(["import", "memory.json", "--json"]);
  expect([code, JSON.parse(stdout)]).toMatchObject([1, { imported: 1, errors: [{ line: 3 }] }]);
});

test("MemPalace: a damaged graph does not cost the drawers", async () => {
  const box = await sandbox();
  change(join(box.cwd, "sqlite_exact.sqlite3"), fixture("mempalace-exact.sql"));
  writeFiles(box.cwd, { "knowledge_graph.sqlite3": "not a database at all" });
  const { code, stderr } = await box.run(["import", "."]);
  expect([code, stderr]).toEqual([1, expect.stringContaining("knowledge_graph.sqlite3 cannot be read")]);
  expect(texts(box)).toEqual([POSTGRES, RUNBOOK, DIARY]);
});
