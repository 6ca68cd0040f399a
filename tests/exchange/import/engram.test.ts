import { expect, test } from "bun:test";
import { join } from "node:path";
import { type Sandbox, sandbox } from "../../support/sandbox.ts";
import { ENGRAM } from "./schemas.ts";
import { change, database, entries, importChecked, links } from "./support.ts";

const created_at = "2026-03-01 09:30:00";
const observation = (id: number, content: string, rest = {}) => ({
  ...{ id, sync_id: `obs-${id}`, session_id: "s", type: "decision", content, project: "myapp" },
  ...rest,
});
const verdict = (id: number, source: number, relation: string, target: number, judgment_status = "judged") => ({
  id,
  source_id: `obs-${source}`,
  target_id: `obs-${target}`,
  relation,
  judgment_status,
});
const session = (id: string, directory: string, project = "myapp") => ({ id, project, directory });
const store = (box: Sandbox, tables: Record<string, object[]>) =>
  database(
    join(box.userHome, ".engram/engram.db"),
    {
      sessions: [session("s", "")],
      observations: [observation(1, "Use sessions")],
      ...tables,
    },
    ENGRAM,
  );

test("observations, summaries and prompts go to a folder of another name; deleted ones stay out", async () => {
  const box = await sandbox();
  store(box, {
    sessions: [{ ...session("s", box.cwd), summary: "Set up auth", started_at: created_at }],
    observations: [
      observation(1, "Use sessions", { title: "Auth", topic_key: "auth/model" }),
      observation(2, "Likes tabs", { scope: "personal" }),
      observation(3, "Gone", { deleted_at: created_at }),
    ],
    user_prompts: [{ id: 1, session_id: "s", content: "set up auth" }],
  });
  await importChecked(box, ["--from", "engram"], "engram");
  expect(entries(box)).toMatchObject([
    { kind: "decision", text: "Auth\n\nUse sessions", key: "auth/model", created_at: "2026-03-01T09:30:00Z" },
    { text: "Likes tabs", project: null },
    { kind: "diary", text: "Set up auth", project: "project" },
    { kind: "message", text: "set up auth", project: "project" },
  ]);
});

test("a folder of the project's name is preferred to those of later conversations", async () => {
  const box = await sandbox();
  const cwd = box.commit({ a: "" }, join(box.root, "MyApp"));
  const later = [session("b", box.cwd), session("s", join(box.root, "removed-worktree"))];
  await box.json(["import", store(box, { sessions: [session("a", join(cwd, "removed/folder")), ...later] })]);
  expect(entries(box)).toMatchObject([{ project: "MyApp" }]);
});

test("neither the home folder nor the folder of a save to another project takes the project", async () => {
  const box = await sandbox();
  const sessions = [session("s", box.userHome), session("manual-save-myapp", box.cwd)];
  await box.json(["import", store(box, { sessions })]);
  expect(entries(box)).toMatchObject([{ project: "myapp" }]);
});

test("projects that were begun in one plain folder are not joined", async () => {
  const box = await sandbox();
  const names = ["shop", "blog"];
  const sessions = names.map((name) => session(name, box.cwd, name));
  const observations = names.map((project, id) => observation(id, project, { project, session_id: project }));
  await box.json(["import", store(box, { sessions, observations })]);
  expect(entries(box).map(({ project }) => project)).toEqual(names);
});

test("a dry run does not give a named project to a folder", async () => {
  const box = await sandbox();
  const folder = box.commit({ a: "" }, join(box.root, "MyApp"));
  await box.json(["remember", "My own", "--project", "myapp"]);
  const report = await box.json(["import", store(box, { sessions: [session("s", folder)] }), "--dry-run"]);
  expect(report.projects).toEqual([{ name: "myapp", entries: 1 }]);
  expect(box.sql("SELECT path FROM places")).toEqual([]);
});

test("a store from before relations and pins is read", async () => {
  const box = await sandbox();
  const path = store(box, {});
  const dropped = ["sync_id", "pinned"].map((name) => `ALTER TABLE observations DROP COLUMN ${name}`);
  await importChecked(box, [change(path, ["DROP TABLE memory_relations", ...dropped].join(";"))], "engram");
  expect(entries(box)).toMatchObject([{ text: "Use sessions", state: "active", pinned: 0 }]);
});

test.each(["before", "after"])("a lower-cased name reaches MyApp, first used %s the import", async (when) => {
  const box = await sandbox();
  const cwd = box.commit({ a: "" }, join(box.root, "MyApp"));
  if (when === "before") await box.json(["remember", "Deploy on Tuesday"], { cwd });
  await box.json(["import", store(box, {})]);
  expect(await box.found("sessions", [], { cwd })).toEqual(["Use sessions"]);
});

test("entries under the lower-cased name join MyApp at the next import", async () => {
  const box = await sandbox();
  const cwd = box.commit({ a: "" }, join(box.root, "MyApp"));
  await box.json(["remember", "Deploy on Tuesday"], { cwd });
  await box.json(["import", store(box, {}), "--project", "myapp"]);
  expect(await box.json(["import", "--from", "engram"])).toMatchObject({ imported: 0, moved: 1 });
  expect(await box.found("sessions", [], { cwd })).toEqual(["Use sessions"]);
});

test("only the source's own entries leave a project of its name, also on a synced machine, until undone", async () => {
  const [box, other] = [await sandbox(), await sandbox()];
  const remote = join(box.root, "memory.git");
  box.git(["init", "-q", "--bare", remote]);
  const expectOnBoth = async (projects: Record<string, string>) => {
    for (const each of [box, other]) {
      await each.json(["sync", remote]);
      expect(Object.fromEntries(entries(each).map(({ text, project }) => [text, project]))).toEqual(projects);
    }
  };
  await box.json(["remember", "My own", "--project", "myapp"]);
  const path = store(box, {});
  await box.json(["import", path]);
  await expectOnBoth({ "My own": "myapp", "Use sessions": "myapp" });

  change(path, `UPDATE sessions SET directory = '${box.cwd}'`);
  expect(await box.json(["import", path, "--dry-run"])).toMatchObject({ moved: 1 });
  await expectOnBoth({ "My own": "myapp", "Use sessions": "myapp" });
  expect(await box.json(["import", path])).toMatchObject({ moved: 1 });
  await expectOnBoth({ "My own": "myapp", "Use sessions": "project" });

  expect((await box.run(["import", "--history"])).stdout).toContain("0 entries, 1 change from engram");
  expect(await box.json(["import", "--undo", "last", "--yes"])).toMatchObject({ removed: 0, reverted: 1 });
  await expectOnBoth({ "My own": "myapp", "Use sessions": "myapp" });
});

test("our own export keeps apart projects whose names differ in case", async () => {
  const box = await sandbox();
  await box.importLines(["App", "app"].map((project) => ({ project, text: project })));
  expect(entries(box)).toMatchObject([{ project: "App" }, { project: "app" }]);
});

test("only verdicts retire a decision, and the later of two opposite ones holds", async () => {
  const box = await sandbox();
  store(box, {
    observations: [
      observation(1, "MySQL", { pinned: 1 }),
      observation(2, "Postgres", { pinned: 1 }),
      ...["tabs", "spaces", "cron"].map((text, index) => observation(3 + index, text)),
      observation(6, "timers", { deleted_at: created_at }),
    ],
    memory_relations: [
      ...[verdict(1, 2, "supersedes", 1), verdict(2, 4, "supersedes", 3), verdict(3, 3, "supersedes", 4)],
      ...[verdict(4, 6, "supersedes", 5), verdict(5, 3, "conflicts_with", 2), verdict(6, 4, "not_conflict", 2)],
      ...[verdict(7, 5, "pending", 2, "pending"), verdict(8, 9, "supersedes", 2, "orphaned")],
    ],
  });
  await importChecked(box, ["--from", "engram"], "engram");
  const [, postgres, tabs] = entries(box);
  expect(entries(box)).toMatchObject([
    { state: "superseded", superseded_by: postgres.id, pinned: 0 },
    { state: "active", pinned: 1 },
    { state: "active" },
    { state: "superseded", superseded_by: tabs.id },
    { state: "archived" },
  ]);
  expect(links(box).map(({ type }) => type)).toEqual(["contradicts", "supersedes", "supersedes"]);
});

test("a later verdict or pin is followed, and so is the user's own unpinning", async () => {
  const box = await sandbox();
  const path = store(box, {
    observations: [observation(1, "MySQL"), observation(2, "Postgres")],
    memory_relations: [verdict(1, 2, "pending", 1, "pending")],
  });
  await box.json(["import", path]);
  change(path, "UPDATE memory_relations SET relation = 'supersedes', judgment_status = 'judged'");
  change(path, "UPDATE observations SET pinned = 1 WHERE id = 2");
  expect(await box.json(["import", path])).toMatchObject({ imported: 0, revised: 2 });
  expect(entries(box)).toMatchObject([{ state: "superseded" }, { pinned: 1 }]);

  await box.json(["unpin", entries(box)[1].id]);
  expect(await box.json(["import", path])).toMatchObject({ revised: 0 });
});
