import { expect, test } from "bun:test";
import { join } from "node:path";
import { type Sandbox, sandbox } from "../../support/sandbox.ts";
import { writeFiles } from "../../support/temp.ts";
import { change, database, entries, fixture, importChecked } from "./support.ts";

// The rows were written by claude-mem itself: see tests/fixtures/import/regenerate-claude-mem.ts.

const LEAP = "Parser\n\nA minute may have 61 seconds.";
const MOON = "Moon\n\nThe chart shows phases.";

const store = (box: Sandbox, folder = ".claude-mem") =>
  database(
    join(box.userHome, folder, "claude-mem.db"),
    JSON.parse(fixture("claude-mem.json").replaceAll("/home/dev", box.userHome)),
  );

test("a worktree's memory is recalled in its repository, and a sensitive observation is not", async () => {
  const box = await sandbox();
  store(box);
  await importChecked(box, ["--from", "claude-mem"], "claude-mem");
  expect(entries(box)).toMatchObject([
    {
      kind: "decision",
      text: "Queue\n\nChose NATS.\n\n- It is small\n\nChanged: q.go",
      tags: ["decision", "trade-off"],
      project: "tides",
    },
    { state: "archived" },
    { kind: "gotcha", text: LEAP, project: "tides" },
    { text: MOON },
    { kind: "diary", text: "Request: Add a queue\n\nNext steps: Load test", session: "one" },
    { kind: "message", speaker: "user", text: "add a queue", project: "tides", author: "claude" },
    { text: "draw the moon" },
    { text: "list the buoys", project: "buoys", author: "codex" },
  ]);
  const cwd = box.commit({ "README.md": "" }, join(box.root, "tides"));
  expect(await box.found("minute seconds", [], { cwd })).toEqual([LEAP]);
  expect(await box.found("harbour renew", [], { cwd })).toEqual([]);
});

test("two folders of one name keep their own memory, and a visit to another repository moves none", async () => {
  const box = await sandbox();
  const [work, hobby] = ["work", "hobby"].map((name) => box.commit({ [name]: "" }, join(box.userHome, name, "tides")));
  await box.json(["import", store(box)]);
  expect(await box.found("phases", [], { cwd: hobby })).toEqual([MOON]);
  expect(await box.found("phases buoys", [], { cwd: work })).toEqual([]);
  expect(await box.found("NATS", [], { cwd: work })).toHaveLength(1);
});

test("entries left under a worktree's name join the repository at the next import", async () => {
  const box = await sandbox();
  const path = store(box);
  const tables = ["sdk_sessions", "observations", "session_summaries"];
  for (const table of tables) change(path, `UPDATE ${table} SET project = 'tides/leap-second'`);
  await box.json(["import", path, "--project", "tides/leap-second"]);
  const { length } = entries(box);
  const projects = () => box.sql("SELECT name FROM projects").flat();
  for (const flags of [["--dry-run"], []]) {
    expect(await box.json(["import", path, ...flags])).toMatchObject({ imported: 0, moved: length });
  }
  expect(projects()).toEqual(["tides"]);

  await box.json(["import", "--undo", "last", "--yes"]);
  expect(entries(box).map(({ project }) => project)).toEqual(Array(length).fill("tides/leap-second"));
});

test("an import into a project of the user's choice stays there", async () => {
  const box = await sandbox();
  await box.json(["import", store(box), "--project", "old"]);
  expect(await box.json(["import", "--from", "claude-mem"])).toMatchObject({ imported: 0, revised: 0, moved: 0 });
});

test.each([
  ['{"CLAUDE_MEM_DATA_DIR": "~/moved"}', {}, "moved"],
  ['\ufeff{"env": {"CLAUDE_MEM_DATA_DIR": "~/moved"}}', {}, "moved"],
  ['{"CLAUDE_MEM_DATA_DIR": "~/other"}', { CLAUDE_MEM_DATA_DIR: "~/moved" }, "moved"],
  ["{broken", {}, ".claude-mem"],
])("with the settings %s and the variables %j, the store is in %s", async (settings, env, folder) => {
  const box = await sandbox({ env });
  writeFiles(box.userHome, { ".claude-mem/settings.json": settings });
  const path = store(box, folder);
  expect((await box.json(["import", "--list"])).stores).toMatchObject([{ path }]);
});
