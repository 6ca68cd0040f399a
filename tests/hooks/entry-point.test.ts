import { Database } from "bun:sqlite";
import { describe, expect, test } from "bun:test";
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { wire } from "../../src/agents/codex/wire.ts";
import { parsePayload } from "../../src/app/hooks/input.ts";
import { UsageError } from "../../src/base/errors.ts";
import { EXECUTABLE, eventually, type Sandbox, sandbox } from "../support/sandbox.ts";
import { tempFolder, writeFiles } from "../support/temp.ts";
import { agent, PATIENT, said, settle } from "./agent.ts";

const NOTE = "Invoices are kept in PostgreSQL because billing needs transactions.";
const QUESTION = "why are invoices kept in PostgreSQL?";

async function faults(user: Sandbox) {
  const { checks } = JSON.parse((await user.run(["doctor", "--json"])).stdout);
  return checks.find(({ name }) => name === "hook faults");
}

async function userWithNote(env = {}) {
  const user = await sandbox({ env: { ...PATIENT, ...env } });
  await user.json(["remember", NOTE, "--kind", "decision"]);
  return user;
}

describe("a hook exits 0, says nothing and leaves a trace for doctor", () => {
  const payload = JSON.stringify({ session_id: "s", hook_event_name: "UserPromptSubmit", prompt: QUESTION });
  test.each([
    ["empty input", ["--client", "claude"], "", "was empty"],
    ["cut-off JSON", ["--client", "codex"], '{"prompt": "my diary', "not a JSON object"],
    ["binary input", ["--client", "codex"], new Uint8Array([255, 254, 0, 1]), "not a JSON object"],
    ["no event", ["--client", "claude"], '{"session_id": "s"}', "no hook_event_name"],
    ["no client", [], payload, "--client must be"],
    ["a wrong flag", ["--client", "claude", "--verbose"], payload, "--verbose is not"],
  ])("given %s", async (_name, flags, stdin, cause) => {
    const user = await sandbox();
    expect(await user.run(["hook", ...flags], { stdin })).toEqual({ code: 0, stdout: "", stderr: "" });
    expect(await faults(user)).toMatchObject({ level: "WARN", detail: expect.stringContaining(cause) });
    expect(await user.filesHolding("my diary")).toEqual([]);
  });

  test("given input that never ends", async () => {
    const user = await sandbox();
    const hook = Bun.spawn([EXECUTABLE, "hook", "--client", "claude"], { env: user.env, stdin: "pipe" });
    expect(await hook.exited).toBe(0);
    expect((await faults(user)).detail).toContain("never ended");
  });

  test.each([
    ["memory.sqlite3", "no database ".repeat(500), "damaged"],
    ["config.toml", "mode = [", "config.toml cannot be read"],
  ])("when %s is spoilt", async (file, content, cause) => {
    const user = await sandbox();
    writeFiles(user.home, { [file]: content });
    expect(await agent(user, "claude").prompt(QUESTION)).toBe("");
    expect((await faults(user)).detail).toContain(cause);
  });
});

test("with no store, the first conversation is still recorded", async () => {
  const user = await sandbox({ env: PATIENT });
  const claude = agent(user, "claude");
  claude.now().user("Ship on Fridays.").assistant("Noted.");
  await claude.fire("Stop");
  await eventually(() => readdirSync(join(user.home, "spool")).length === 0);
  await eventually(() => said(user).length === 2);
  expect((await faults(user)).detail).toContain("no store");
});

test("a home that cannot be made is reported on stderr", async () => {
  const user = await sandbox({ env: { MOORLINE_HOME: join(tempFolder(), "home") } });
  writeFileSync(join(user.root, "file"), "");
  const stdin = JSON.stringify({ session_id: "s", hook_event_name: "Stop" });
  const run = await user.run(["hook", "--client", "codex", "--home", join(user.root, "file/home")], { stdin });
  expect(run).toMatchObject({ code: 0, stdout: "", stderr: expect.stringContaining("ENOTDIR") });
});

test("a spool that cannot be written does not cost the recall", async () => {
  const user = await userWithNote();
  writeFileSync(join(user.home, "spool"), "");
  expect(await agent(user, "codex").prompt(QUESTION)).toContain(NOTE);
  rmSync(join(user.home, "spool"));
  expect((await faults(user)).level).toBe("WARN");
});

test("a held write lock delays neither the recall nor the queueing", async () => {
  const user = await userWithNote();
  const claude = agent(user, "claude");
  {
    using writer = new Database(join(user.home, "memory.sqlite3"));
    writer.run("PRAGMA busy_timeout = 30000; BEGIN IMMEDIATE");
    expect(await claude.prompt(QUESTION)).toContain(NOTE);
    await claude.fire("Stop");
    writer.run("ROLLBACK");
  }
  await settle(user);
  expect(said(user)).toEqual([`user: ${QUESTION}`]);
  expect((await faults(user)).level).toBe("OK");
});

test("an event that we do not know is no fault", async () => {
  const user = await sandbox();
  expect(await agent(user, "claude").fire("constructor")).toBe("");
  expect(existsSync(user.home)).toBe(false);
});

test("--home wins over a stale environment", async () => {
  const user = await userWithNote();
  const codex = agent(user, "codex");
  codex.env.MOORLINE_HOME = join(user.root, "stale");
  expect(await codex.fire("SessionStart", {}, ["--home", user.home, "--models", user.root])).toContain(NOTE);
  expect(existsSync(codex.env.MOORLINE_HOME)).toBe(false);
});

test("the plugin's hook stands down once setup has installed its own", async () => {
  const user = await userWithNote();
  expect(await agent(user, "claude").fire("SessionStart", {}, ["--plugin"])).toContain(NOTE);
  await user.json(["setup", "--client", "claude", "--no-model", "--yes"]);
  expect(await agent(user, "claude").fire("SessionStart", {}, ["--plugin"])).toBe("");
  expect(await agent(user, "claude").fire("SessionStart")).toContain(NOTE);
});

test.each([
  ["read-only", true],
  ["restricted", false],
])("in %s mode nothing is recorded, and recall is %p", async (mode, recalls) => {
  const user = await userWithNote();
  const claude = agent(user, "claude");
  claude.env.MOORLINE_MODE = mode;
  expect((await claude.start()).includes(NOTE)).toBe(recalls);
  await claude.turn("Ship on Fridays.");
  expect(said(user)).toEqual([]);
  expect(user.sql("SELECT * FROM conversations")).toEqual([]);
});

test("any JSON in a payload's fields gives an event or a clear error", () => {
  const fields = ["session_id", "hook_event_name", "cwd", "transcript_path", "agent_id", "prompt", "context_window"];
  const values = Object.fromEntries([...fields, "tool_input"].map((name) => [name, fc.jsonValue()]));
  const check = (payload: object) => {
    try {
      const given = { session_id: "s", hook_event_name: "PreToolUse", tool_name: "Edit", ...payload };
      const event = wire.parse(parsePayload(JSON.stringify(given)));
      if (event || given.hook_event_name === "PreToolUse") expect(event.cwd).toStartWith("/");
    } catch (error) {
      expect(error).toBeInstanceOf(UsageError);
    }
  };
  fc.assert(fc.property(fc.record(values, { requiredKeys: [] }), check), { seed: 1 });
});

test("a hook that meets a store while it is being created logs no fault, and its turn is recorded", async () => {
  const user = await sandbox({ env: PATIENT });
  mkdirSync(user.home, { mode: 0o700 });
  new Database(join(user.home, "memory.sqlite3")).run("PRAGMA journal_mode = WAL");
  await agent(user, "claude").turn("Zebra", "");
  expect(said(user)).toEqual(["user: Zebra"]);
  expect(existsSync(join(user.home, "hooks.log"))).toBe(false);
});
