import { expect, test } from "bun:test";
import { utimesSync } from "node:fs";
import { type Sandbox, sandbox } from "../support/sandbox.ts";
import { writeFiles } from "../support/temp.ts";
import {
  ClaudeTranscript,
  CodexTranscript,
  LegacyCodexTranscript,
  type TranscriptBuilder,
} from "../support/transcripts.ts";
import { claudeReply, claudeTotal, codexRecord, codexTotal, spent } from "./spending.ts";

/** A backfill reads the newest file first, which here is the first one given. */
async function imported(box: Sandbox, transcripts: TranscriptBuilder[], flags: string[] = []) {
  for (const [index, transcript] of transcripts.entries()) {
    const time = Date.now() / 1000 - index;
    utimesSync(transcript.save(box.userHome), time, time);
  }
  await box.json(["import", "--from", transcripts[0].client]);
  return box.json(["report", ...flags]);
}

test.each(["fork", "origin"])("Claude Code's responses count once, with the %s read first", async (first) => {
  const box = await sandbox();
  const origin = new ClaudeTranscript({ cwd: box.cwd }).user("Start.");
  claudeReply(origin, [100, 1, 1000, 50], { id: "streamed" });
  claudeReply(origin, [100, 20, 1000, 50], { id: "streamed", hour: 10 });
  claudeReply(origin, [200, 30, 2000], { id: "second" });
  claudeReply(origin, [9, 9], { model: "<synthetic>" });
  const fork = origin.compact("Summary.").fork();
  const zeroed = fork.rows.findIndex((row) => row.message?.id === "second");
  fork.rows[zeroed] = { ...fork.rows[zeroed], message: { ...fork.rows[zeroed].message, usage: { input_tokens: 0 } } };
  claudeTotal(origin, 0.5, 3500);
  claudeTotal(claudeReply(fork.user("Try another way."), [400, 40]), 0.75, 3940);
  const subagent = spent([800, 80], { cwd: box.cwd, parentId: origin.id });
  const files = first === "fork" ? [fork, origin, subagent] : [origin, subagent, fork];

  const report = await imported(box, files);
  expect(report.measured).toEqual({
    responses: 4,
    conversations: 2,
    input: 1500,
    output: 170,
    cache_read: 3000,
    cache_write: 50,
    tokens: 4720,
    cost: (1500 * 4 + 170 * 20 + 3000 * 0.2 + 40 * 5 + 10 * 8) / 1e6,
    unpriced_tokens: 0,
    unpriced: [],
  });
  expect(report.reported).toEqual({ cost: 0.75, tokens: 3940 });
  expect(report.occupancy).toMatchObject({ peak_tokens: 2230, peak_share: null, compactions: 1 });

  box.sql("DELETE FROM transcripts");
  Object.assign(origin, { clock: Date.now() });
  claudeTotal(claudeReply(origin.user("Resumed."), [1, 2]), 0.625, 3503);
  expect(await imported(box, files)).toMatchObject({
    measured: { tokens: 4723 },
    reported: { cost: 0.875, tokens: 3943 },
  });
});

test("Codex's records count once, without its cached input twice or a fork's inherited total", async () => {
  const box = await sandbox();
  const origin = new CodexTranscript({ cwd: box.cwd }).user("Start.");
  codexTotal(codexRecord(origin, [1000, 20, 300, 100]), [1000, 20, 300, 100], [1000, 20, 300, 100]);
  codexTotal(origin.user("Resumed."), [1000, 20, 300, 100], [1000, 20, 300, 100]);
  codexTotal(codexRecord(origin, [4950, 50]), [5950, 70, 300, 100], [4950, 50]);
  const fork = codexTotal(origin.fork().user("Fork."), [5950, 70, 300, 100], [4950, 50]);
  codexTotal(codexRecord(fork, [10, 5]), [5960, 75, 300, 100], [10, 5]);

  const { measured, occupancy, reported } = await imported(box, [fork, origin]);
  expect(measured).toMatchObject({
    responses: 3,
    input: 5560,
    output: 75,
    cache_read: 300,
    cache_write: 100,
    tokens: 6035,
  });
  expect(occupancy.peak_share).toBe(0.5);
  expect(reported).toBeNull();
});

test("older Codex files count by the growth of their total, across readings and copied forks", async () => {
  const box = await sandbox();
  const origin = codexTotal(new LegacyCodexTranscript({ cwd: box.cwd }).user("Start."), [100, 20, 30], [100, 20, 30]);
  expect((await imported(box, [origin])).measured.tokens).toBe(120);
  codexTotal(origin.user("Resumed."), [100, 20, 30], [100, 20, 30]);
  codexTotal(origin, [700, 50, 90], [600, 30, 60]);
  codexTotal(origin, [700, 50, 90], [0, 0]);
  const fork = codexTotal(origin.fork().user("Fork."), [710, 55, 90], [10, 5]);
  expect((await imported(box, [fork, origin])).measured).toMatchObject({
    responses: 3,
    input: 620,
    cache_read: 90,
    tokens: 765,
  });
});

test("an unknown model is unpriced rather than free, until the user's table prices it", async () => {
  const box = await sandbox();
  const models = ["claude-haiku-4-5-20251001", "house-model", "constructor"];
  const report = await imported(
    box,
    models.map((model) => spent([1e6, 1e6], { cwd: box.cwd }, model)),
  );
  expect(report.measured).toMatchObject({ cost: 6, unpriced_tokens: 4e6 });
  expect(report.models.find(({ model }) => model === "house-model").cost).toBeNull();
  expect(await box.run(["report"])).toMatchObject({
    stdout: expect.stringContaining("$6.00+"),
    stderr: expect.stringContaining("house-model"),
  });

  writeFiles(box.home, {
    "prices.toml": "\ufeff[models]\r\nhouse-model = { input = 0, output = 2 }\r\nclaude-haiku-4-5.output = 9",
  });
  expect(await box.json(["report"])).toMatchObject({
    measured: { cost: 12 },
    prices: { unpriced_models: ["constructor"] },
  });
  writeFiles(box.home, { "prices.toml": "[models]\nhouse-model = { imput = 1 }" });
  expect(await box.run(["report"])).toMatchObject({ code: 1, stderr: expect.stringMatching(/prices\.toml.*imput/) });
});

test("the headline covers merged tasks only, and is thin below ten", async () => {
  const box = await sandbox();
  const branches = Array.from({ length: 12 }, (_, index) => `work-${index + 1}`);
  await imported(
    box,
    branches.map((branch, index) => spent([1000 * (index + 1), 0], { cwd: box.cwd, branch })),
  );
  for (const branch of branches.slice(0, 9)) await box.json(["task", branch, "--outcome", "merged"]);
  await box.json(["task", "work-12", "--outcome", "failed"]);
  expect((await box.json(["report"])).headline).toMatchObject({
    tasks: 9,
    thin: true,
    median_tokens: 5000,
    median_cost: 0.02,
  });
  expect((await box.run(["report"])).stdout).toMatch(/any +9 .*too thin/);

  await box.json(["task", "work-11", "--outcome", "merged"]);
  expect((await box.json(["report"])).headline).toMatchObject({
    tasks: 10,
    thin: false,
    median_tokens: 5500,
    mean_tokens: 5600,
  });
  expect(await box.json(["report", "--task", "work-12"])).toMatchObject({
    measured: { tokens: 12_000 },
    tasks: [{ outcome: "failed" }],
  });
  expect(await box.run(["task", "wrok-10", "--outcome", "merged"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("No work"),
  });
});

test("days are local, --since cuts totals but no task, and the cap takes a cut task out of the headline", async () => {
  const box = await sandbox({ env: { TZ: "Asia/Kolkata" } });
  const at = (time: string, tokens: number, branch: string) =>
    spent([tokens, 0], { cwd: box.cwd, branch, startedAt: Date.parse(time) });
  const files = [
    at("2026-03-01T18:29Z", 1, "long"),
    at("2026-03-01T18:31Z", 10, "old"),
    at("2026-03-04T09:00Z", 100, "long"),
  ];
  const { daily } = await imported(box, files);
  expect(daily.map(({ day, tokens }) => `${day} ${tokens}`)).toEqual([
    "2026-03-01 1",
    "2026-03-02 10",
    "2026-03-03 0",
    "2026-03-04 100",
  ]);
  await box.json(["task", "long", "--outcome", "merged"]);
  expect(await box.json(["report", "--since", "2026-03-03"])).toMatchObject({
    measured: { tokens: 100 },
    tasks: [{ task: "long", tokens: 101 }],
    headline: { median_tokens: 101 },
  });

  await box.json(["config", "set", "metrics_rows", "2"]);
  expect(await box.json(["report"])).toMatchObject({
    measured: { tokens: 110 },
    tasks: [{ task: "long", partial: true }, { partial: false }],
    headline: { tasks: 0 },
  });
});

test("files that are read again are listed, until their traces are purged", async () => {
  const box = await sandbox();
  const reading = (...paths: string[]) => {
    const transcript = new ClaudeTranscript({ cwd: box.cwd }).user("Look.");
    for (const path of paths) transcript.tool("Read", { file_path: `${box.cwd}/${path}` }, "text");
    return transcript;
  };
  const first = reading("src/walrus.ts", "src/walrus.ts", "once.ts");
  const { rereads } = await imported(box, [first, first.fork(), reading("src/walrus.ts")]);
  expect(rereads).toEqual([{ path: "src/walrus.ts", project: "project", reads: 3, conversations: 2 }]);
  expect((await box.run(["report", "--json"], { env: { MOORLINE_MODE: "restricted" } })).stdout).not.toMatch(
    /walrus|"main"/,
  );

  for (const [id] of box.sql("SELECT id FROM entries WHERE speaker = 'tools'"))
    await box.json(["forget", id, "--purge", "--yes"]);
  expect(await box.filesHolding("walrus")).toEqual([]);
});

test("metrics follow a project's merge, and go with a forgotten conversation", async () => {
  const box = await sandbox();
  const other = box.commit({ "a.txt": "a" }, `${box.root}/other`);
  const here = spent([1, 0], { cwd: box.cwd, branch: "fix" });
  const there = spent([10, 0], { cwd: other, branch: "fix" });
  const files = [here, there, spent([100, 0], { cwd: other, parentId: there.id, branch: "fix" })];
  expect((await imported(box, files)).measured.tokens).toBe(1);
  await box.json(["task", "fix", "--outcome", "merged", "--project", "other"]);
  await box.json(["project", "merge", "other", "project"]);
  expect((await box.json(["report"])).tasks).toMatchObject([{ task: "fix", tokens: 111, outcome: "merged" }]);

  await box.json(["forget", "--session", there.id, "--yes"]);
  box.sql("DELETE FROM transcripts");
  expect((await imported(box, files, ["--all-projects"])).measured.tokens).toBe(1);
});
