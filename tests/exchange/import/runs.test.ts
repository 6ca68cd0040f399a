import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { eventually, sandbox } from "../../support/sandbox.ts";
import { writeFiles } from "../../support/temp.ts";
import { ClaudeTranscript, CodexTranscript } from "../../support/transcripts.ts";
import { change, database, entries, facts, fixture, links, texts } from "./support.ts";

const forge = (root: string, memories: object[]) =>
  database(join(root, "forge/memory.db"), {
    memories: memories.map((each, index) => ({ id: index + 1, source_agent: null, ...each })),
  });

test("--since goes by the last change, --project and --global gather everything, and secrets are redacted", async () => {
  const box = await sandbox();
  const path = forge(box.root, [
    { content: "old", project: "api", created_at: "2025-01-01" },
    { content: `edited ghp_${"a1B2".repeat(9)}`, created_at: "2025-01-01", updated_at: "2026-02-01" },
  ]);
  expect(await box.json(["import", path, "--since", "2026-01-01", "--project", "new", "--dry-run"])).toMatchObject({
    projects: [{ name: "new", entries: 1 }],
  });
  expect(await box.json(["import", path, "--since", "2026-01-01", "--project", "new"])).toMatchObject({
    imported: 1,
    older: 1,
  });
  await box.json(["import", path, "--global"]);
  expect(entries(box).map(({ project }) => project)).toEqual(["new", null]);
  expect(await box.filesHolding("a1B2a1B2")).toEqual([]);
});

test("a change at the source becomes a revision, and undoes nothing that the user did here", async () => {
  const box = await sandbox();
  const path = forge(
    box.root,
    ["changed", "edited", "forgotten", "purged"].map((content) => ({ content, tags: "[]" })),
  );
  await box.json(["import", path]);
  const [, edited, forgotten, purged] = entries(box).map(({ id }) => id);
  await box.json(["revise", edited, "mine"]);
  await box.json(["forget", forgotten]);
  await box.json(["forget", purged, "--purge", "--yes"]);

  change(path, `UPDATE memories SET tags = '["new"]', content = iif(id IN (1, 4), content || ' there', content)`);
  expect(await box.json(["import", path])).toMatchObject({ imported: 0, revised: 3 });
  expect(entries(box)).toMatchObject([
    { text: "changed there" },
    { text: "mine", tags: ["new"] },
    { state: "archived" },
  ]);
  expect(await box.json(["import", path])).toMatchObject({ revised: 0 });

  expect(await box.json(["import", "--undo", "last", "--yes"])).toMatchObject({ reverted: 3, removed: 0 });
  expect(entries(box)).toMatchObject([{ text: "changed" }, { text: "mine", tags: [] }, { state: "archived" }]);
  expect(await box.json(["import", path])).toMatchObject({ revised: 3 });
  expect(texts(box)).toEqual(["changed there", "mine", "forgotten"]);
});

test("undo takes back one import and keeps what the user built on; it can be imported again", async () => {
  const box = await sandbox();
  writeFiles(box.cwd, { "memory.jsonl": fixture("server-memory.jsonl"), "notes/a.md": "[[b]]", "notes/b.md": "bee" });
  const first = await box.json(["import", "memory.jsonl"]);
  await box.json(["import", "notes"]);
  await box.json(["revise", entries(box)[0].id, "mine"]);

  expect((await box.run(["import", "--undo", first.id])).code).toBe(2);
  expect(await box.json(["import", "--undo", first.id.slice(0, 8), "--yes"])).toMatchObject({ removed: 3, kept: 1 });
  expect([texts(box), facts(box), await box.found("Go")]).toEqual([["mine", "[[b]]", "bee"], [], []]);
  expect((await box.json(["import", "--history"])).imports).toMatchObject([
    { source: "markdown", entries: 2, links: 1 },
  ]);
  await box.json(["import", "--undo", "last", "--yes"]);
  expect([texts(box), links(box)]).toEqual([["mine"], []]);
  expect(await box.json(["import", "memory.jsonl"])).toMatchObject({ imported: 3, facts: 1 });
});

test("an import that was killed goes on where it stopped, and is undone as a whole", async () => {
  const box = await sandbox();
  const turns = Array.from({ length: 600 }, (_, index) => `turn ${index % 7}`);
  const lines = turns.map((text) => `${JSON.stringify({ text, session: "s" })}\n`);
  await box.json(["status"]);
  // A named pipe holds the import in mid-file for as long as the test needs.
  const path = join(box.cwd, "turns.jsonl");
  Bun.spawnSync(["mkfifo", path]);
  const child = box.spawn(["import", path]);
  const writer = Bun.spawn(["sh", "-c", 'exec cat > "$0"', path], { stdin: "pipe" });
  writer.stdin.write(lines.slice(0, 300).join(""));
  await writer.stdin.flush();
  await eventually(() => texts(box).length > 0);
  child.kill("SIGKILL");
  await writer.stdin.end();
  await Promise.all([child.exited, writer.exited, Bun.file(path).delete()]);

  const [interrupted] = (await box.json(["import", "--history"])).imports;
  expect(interrupted).toMatchObject({ finished: false, entries: 250 });
  writeFileSync(path, lines.join(""));
  expect(await box.json(["import", path])).toMatchObject({ id: interrupted.id, imported: 350, skipped: 250 });
  expect(texts(box)).toEqual(turns);
  expect(await box.json(["import", "--undo", interrupted.id, "--yes"])).toMatchObject({ removed: 600 });
});

test("a source is left as it was, and what a running program has only in its log is read too", async () => {
  const box = await sandbox();
  const path = forge(join(box.root, "odd ?#% name"), [{ content: "settled" }]);
  change(path, "PRAGMA journal_mode = WAL");
  const before = readFileSync(path);
  await box.json(["import", path]);
  expect([readdirSync(dirname(path)), readFileSync(path)]).toEqual([["memory.db"], before]);

  using running = new Database(path);
  running.run("INSERT INTO memories (id, content) VALUES (2, 'in the log')");
  await box.json(["import", dirname(path)]);
  expect(texts(box)).toEqual(["settled", "in the log"]);
});

test("a bad row is reported with its place, and the rest goes on", async () => {
  const box = await sandbox();
  const path = forge(box.root, [
    { content: "a", created_at: "soon" },
    { content: "b", tags: "[oops" },
    { content: "c" },
  ]);
  const { code, stderr } = await box.run(["import", path]);
  expect([code, texts(box)]).toEqual([1, ["c"]]);
  expect(stderr).toMatch(/^memories 1: "soon" is not a date.*\nmemories 2: "tags" is not a valid JSON list/);
});

test("what cannot be imported is refused with the cause", async () => {
  const box = await sandbox();
  writeFiles(box.root, { "torn.db": readFileSync(forge(box.root, [{ content: "a" }])).subarray(0, 150) });
  const cases = [
    [[], 2, "Give the path"],
    [["--from", "nothing"], 2, "is no source"],
    [["--from", "engram"], 1, "usual place"],
    [["missing"], 1, "does not exist"],
    [["."], 1, "holds no notes"],
    [[box.home], 1, "the store in use"],
    [["../forge", "--from", "irag"], 1, "does not look like irag"],
    [[database(join(box.root, "other.db"), { things: [{ a: 1 }] })], 1, "SQLite file, but not"],
    [["../torn.db"], 1, "torn.db cannot be read"],
    [["--undo", "last"], 1, "names no import"],
  ];
  for (const [args, code, cause] of cases) {
    expect(await box.run(["import", ...args])).toMatchObject({ code, stderr: expect.stringContaining(cause) });
  }
});

test("--from claude and --from codex read the clients' transcripts", async () => {
  const box = await sandbox();
  for (const Transcript of [ClaudeTranscript, CodexTranscript]) {
    const transcript = new Transcript({ cwd: box.cwd });
    const { client } = transcript;
    transcript.user(`ask ${client}`).reasoning(`pondering ${client}`).assistant("done").save(box.userHome);
    new Transcript({ cwd: box.cwd, startedAt: Date.UTC(2020) }).user("long ago").save(box.userHome);
    const args = ["import", "--from", client, "--since", "7d"];
    expect(await box.json([...args, "--dry-run"])).toMatchObject({ transcripts: 1, imported: 0 });
    await box.json(client === "codex" ? [...args, "--thinking"] : args);
  }
  const turns = entries(box).filter(({ kind, text }) => kind === "message" && text !== "done");
  expect(turns.map(({ text }) => text)).toEqual(["ask claude", "ask codex", "pondering codex"]);
  expect((await box.json(["import", "--list"])).transcripts).toEqual(
    ["claude", "codex"].map((source) => ({ source, files: 2 })),
  );
});

test("entries in a JSON array, or indented, are read like JSON Lines", async () => {
  const box = await sandbox();
  const indented = (value: unknown) => JSON.stringify(value, null, 2);
  writeFiles(box.cwd, {
    "array.json": `\ufeff${indented([{ text: "one" }, { text: "two" }])}`,
    "jq.jsonl": [{ text: "two" }, { text: "three" }].map(indented).join("\n"),
  });
  for (const file of ["array.json", "jq.jsonl"]) await box.json(["import", file]);
  expect(texts(box)).toEqual(["one", "two", "three"]);
});
