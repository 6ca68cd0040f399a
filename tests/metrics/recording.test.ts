import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { existsSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { callLogPath, MAX_LOG_BYTES } from "../../src/knowledge/sessions/metrics/call-log.ts";
import { agent, CLIENTS, holders, PATIENT, said } from "../hooks/agent.ts";
import { type Sandbox, sandbox } from "../support/sandbox.ts";
import { writeFiles } from "../support/temp.ts";
import { claudeReply, codexRecord } from "./spending.ts";

const TABLES = ["responses", "running_totals", "context_events", "calls", "served", "circumstances"];

async function repository(env = {}) {
  const box = await sandbox({ env: { ...PATIENT, ...env } });
  box.commit({ "src/app.ts": "export const port = 80;" });
  await box.json(["status"]);
  return box;
}

async function spend(talk: ReturnType<typeof agent>, tokens: number, prompt = "Carry on.") {
  await talk.prompt(prompt);
  (talk.transcript.client === "claude" ? claudeReply : codexRecord)(talk.now(), [tokens, 0]);
  await talk.fire("Stop");
}

async function tasksOf(box: Sandbox) {
  return Object.fromEntries((await box.json(["report"])).tasks.map((task) => [task.task, task]));
}

const rowsIn = (box: Sandbox) => TABLES.flatMap((table) => box.sql(`SELECT * FROM ${table}`));

test.each(CLIENTS)(
  "work in %s counts towards the environment's tag, else the named task, else the branch",
  async (client) => {
    const box = await repository();
    const talk = agent(box, client);
    const switchTo = (branch: string) => {
      box.git(["checkout", "-qb", branch]);
      if (client === "claude") Object.assign(talk.transcript, { branch });
    };
    await talk.start();
    await spend(talk, 1);
    await box.json(["task", "--phase", "planning"]);
    switchTo("feature");
    await spend(talk, 10);
    await box.json(["task", "refunds", "--phase", "impl"]);
    await spend(talk, 100);
    await (await box.mcp(["--tools", "maintenance"])).call("task", { phase: "review" });
    await spend(talk, 1000);
    expect(await box.json(["task", "--outcome", "merged"])).toMatchObject({ task: "refunds", outcome: "merged" });
    await spend(talk, 10_000);
    const tagged = agent(box, client);
    tagged.env.MOORLINE_TASK = "spike";
    await spend(tagged, 100_000);

    expect(await tasksOf(box)).toMatchObject({
      main: { tokens: 1 },
      feature: { tokens: 10_010, outcome: null, phases: [{ phase: null }] },
      refunds: {
        tokens: 1100,
        outcome: "merged",
        phases: [
          { phase: "impl", tokens: 100 },
          { phase: "review", tokens: 1000 },
        ],
      },
      spike: { tokens: 100_000 },
    });
  },
);

test.each(CLIENTS)("a pause in %s keeps the words out and the token counts in", async (client) => {
  const box = await repository();
  const talk = agent(box, client);
  await box.json(["pause"]);
  await box.json(["task", "without"]);
  await talk.start();
  await spend(talk, 500, "The walrus is confidential.");
  await box.json(["task", "--outcome", "merged"]);
  await box.json(["task", "both"]);
  await spend(talk, 30, "So is the walrus's tusk.");
  await box.json(["resume"]);
  await spend(talk, 4, "This may be kept.");

  const { headline } = await box.json(["report"]);
  expect(headline).toMatchObject({ memory_paused: { tasks: 1, median_tokens: 500 }, memory_on: { tasks: 0 } });
  expect((await tasksOf(box)).both).toMatchObject({ tokens: 34, memory: "mixed" });
  expect(said(box)[0]).toBe("user: This may be kept.");
  expect(await holders(box, "walrus")).toEqual([]);
});

test("answers and injections are counted with their notes and maps, and without a word of theirs", async () => {
  const box = await repository();
  const pinned = await box.json(["remember", "Deploys wait for the walrus", "--pin"]);
  const talk = agent(box, "claude");
  const brief = await talk.start();
  const found = await box.json(["remember", "Invoices round to the cent"]);
  const idle = await box.json(["remember", "Nobody asks about this"]);
  const { call, client } = await box.mcp([], { env: { CLAUDE_CODE_SESSION_ID: talk.id } });
  const answers = [
    await call("search", { query: "invoices narwhal" }),
    await call("get", { id: found.id }),
    await call("get", { id: "narwhal" }),
  ];
  await client.close();
  expect(await box.filesHolding("narwhal")).toEqual([]);

  const { estimated, notes, measured } = await box.json(["report"]);
  const tokensOf = (text: string) => Math.ceil(Buffer.byteLength(text) / 4);
  const [search, get, failed] = answers.map(({ text }) => tokensOf(text));
  expect(Object.fromEntries(estimated.calls.map((each) => [each.name, each]))).toMatchObject({
    SessionStart: { door: "hook", calls: 1, estimated_tokens: tokensOf(brief) },
    search: { door: "tool", calls: 1, estimated_tokens: search },
    get: { calls: 2, failed: 1, estimated_tokens: get + failed },
  });
  for (const { median_ms } of estimated.calls) expect(median_ms).toBeGreaterThan(0);
  expect(measured.tokens).toBe(0);
  expect(notes).toMatchObject({
    most_used: [
      { id: found.id, uses: 2 },
      { id: pinned.id, uses: 1 },
    ],
    never_used: [{ id: idle.id }],
  });

  await box.json(["forget", found.id, "--purge", "--yes"]);
  expect(box.sql("SELECT * FROM served")).toHaveLength(1);
  await box.json(["forget", "--session", talk.id, "--purge", "--yes"]);
  expect(rowsIn(box)).toEqual([]);
});

test("a code map counts as missing, fresh or stale", async () => {
  const box = await repository();
  const { call, client } = await box.mcp(["--tools", "maintenance"]);
  await call("context", { area: "src" });
  await box.json(["remember", "The server lives here.", "--area", "src", "--file", "src/app.ts"]);
  await call("context", { area: "src" });
  await call("map", { area: "src" });
  writeFiles(box.cwd, { "src/app.ts": "export const port = 8080;" });
  await call("context", { area: "src" });
  await call("context", { task: "no map is asked for" });
  await client.close();
  expect((await box.json(["report"])).maps).toEqual({ missing: 1, fresh: 2, stale: 1 });
});

test.each([{ MOORLINE_METRICS: "false" }, { MOORLINE_MODE: "read-only" }])(
  "nothing is counted under %j",
  async (env) => {
    const box = await repository(env);
    await spend(agent(box, "claude"), 5);
    const { call, client } = await box.mcp();
    await call("search", { query: "port" });
    await client.close();
    expect(existsSync(callLogPath(box.home))).toBe(false);
    expect((await box.json(["report"])).recording).toBe(false);
    expect(rowsIn(box)).toEqual([]);
  },
);

test("each conversation's own environment decides, whichever process reads its transcript", async () => {
  const box = await repository();
  const unmetered = agent(box, "claude");
  const disabled = agent(box, "claude");
  const plain = agent(box, "claude");
  unmetered.env.MOORLINE_METRICS = "0";
  disabled.env.MOORLINE_DISABLE = "1";
  await spend(unmetered, 1);
  await spend(disabled, 10);
  await spend(plain, 100);
  await box.json(["status", "--wait"]);
  await box.json(["import", "--from", "claude"]);
  expect((await box.json(["report"])).measured.tokens).toBe(100);
});

test("counting never breaks or holds up a call or a capture, and its log is bounded", async () => {
  const box = await repository();
  const log = callLogPath(box.home);
  const { call } = await box.mcp();
  {
    await box.json(["task"]);
    await call("status");
    using writer = new Database(join(box.home, "memory.sqlite3"));
    writer.run("BEGIN IMMEDIATE");
    for (const _ of [1, 2]) expect((await call("status")).isError).toBe(false);
  }
  await expect(call("no_such_tool")).rejects.toThrow("no tool called");
  writeFileSync(log, Buffer.alloc(MAX_LOG_BYTES + 1, "{"));
  await call("status");
  await call("status");
  await expect(call("no_such_tool")).rejects.toThrow("no tool called");
  expect(statSync(log).size).toBeLessThan(MAX_LOG_BYTES + 2);
  await box.json(["report"]);
  mkdirSync(log);
  expect((await call("status")).isError).toBe(false);

  box.sql("DROP TABLE responses");
  await agent(box, "claude").turn("Keep this.");
  expect(said(box)).toContain("user: Keep this.");
});
