// basic-memory itself wrote these notes: see tests/fixtures/import/basic-memory/regenerate.ts.
import { expect, test } from "bun:test";
import { join } from "node:path";
import { type Sandbox, sandbox } from "../../support/sandbox.ts";
import { writeFiles } from "../../support/temp.ts";
import { change, entries, fixture, importChecked, links, texts } from "./support.ts";

function install(box: Sandbox) {
  const files = JSON.parse(fixture("basic-memory/files.json").replaceAll("/home/dev", box.userHome));
  writeFiles(box.userHome, files);
  const madeEarlier = "UPDATE entity SET created_at = '2026-03-04 09:00:01.000000'";
  change(join(box.userHome, ".basic-memory/memory.db"), fixture("basic-memory/memory.sql") + madeEarlier);
}

test("each project's notes arrive with their tags, dates and relations", async () => {
  const box = await sandbox({ env: { TZ: "Asia/Tokyo" } });
  install(box);
  writeFiles(box.userHome, { "notes/tides/.gitignore": "drafts/", "notes/tides/drafts/a.md": "Ignored" });
  const { warnings } = await importChecked(box, ["--from", "basic-memory"], "basic-memory");
  expect(entries(box)).toMatchObject([
    { topic: "Answers", project: null, tags: ["style"], created_at: "2026-03-04T00:00:01Z" },
    { text: "Gauges\n\nEach pier has one.", project: "Tide Tables", tags: ["spec"] },
    { topic: "Storage: first plan", state: "superseded", superseded_by: entries(box)[3].id },
    {
      kind: "decision",
      tags: ["ops", "database"],
      state: "active",
      text: expect.stringContaining("[[Not written yet]]"),
    },
  ]);
  expect(links(box).map(({ type, second, reason }) => [type, second.split("\n")[0], reason])).toEqual([
    ["depends_on", "Gauges", "for the readings"],
    ["related", expect.any(String), "pairs well with"],
    ["supersedes", "Storage: first plan", null],
  ]);
  expect(warnings).toMatchObject([{ fields: ["owner"] }]);
  const checkout = box.commit({ "README.md": "" }, join(box.root, "tide-tables"));
  expect(await box.found("pier", [], { cwd: checkout })).toContain("Gauges\n\nEach pier has one.");
  expect(await box.json(["import", "--undo", "last", "--yes"])).toMatchObject({ removed: 4, kept: 0 });
  expect(texts(box)).toEqual([]);
  expect(box.sql("SELECT 1 FROM links")).toEqual([]);
});

test("one project's folder is recognised, and is not added again after an import as Markdown", async () => {
  const box = await sandbox();
  install(box);
  const folder = join(box.userHome, "notes/tides");
  expect(await box.json(["import", folder, "--dry-run"])).toMatchObject({ projects: [{ name: "Tide Tables" }] });
  await box.json(["import", folder, "--from", "markdown"]);
  expect(await box.json(["import", folder])).toMatchObject({ source: "basic-memory", imported: 0 });
});

test("notes inside a repository are its own, unless it is a repository of notes; a cloud project is named", async () => {
  const box = await sandbox();
  const code = box.commit({ "docs/memory/a.md": "A" }, join(box.root, "api"));
  const notes = box.commit({ "web/b.md": "B", "app/c.md": "C" }, join(box.root, "notes"));
  const projects = {
    docs: `${code}/docs/memory`,
    web: `${notes}/web`,
    app: `${notes}/app`,
    far: { path: "far", mode: "cloud" },
  };
  writeFiles(box.root, { "elsewhere/config.json": JSON.stringify({ projects, default_project: "docs" }) });
  const env = { BASIC_MEMORY_CONFIG_DIR: join(box.root, "elsewhere") };
  expect((await box.json(["import", "--from", "basic-memory"], { env })).warnings).toMatchObject([
    { places: [{ record: "far" }] },
  ]);
  expect(entries(box).map(({ project }) => project)).toEqual(["api", "web", "app"]);
});
