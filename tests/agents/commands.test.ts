import { describe, expect, test } from "bun:test";
import { chmodSync, existsSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { workerStatus } from "../../src/store/ipc/client.ts";
import { testModels } from "../support/models.ts";
import { eventually, sandbox } from "../support/sandbox.ts";
import { tempFolder, writeFiles } from "../support/temp.ts";
import { snapshot } from "./machine.ts";

describe("setup", () => {
  test("--dry-run shows a diff and --check reports drift, and neither writes anything", async () => {
    const user = await sandbox();
    writeFiles(user.userHome, { ".codex/config.toml": 'model = "mine"\n' });
    const before = snapshot(user.userHome);
    const dryRun = await user.run(["setup", "--dry-run"]);
    expect(dryRun).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('\n model = "mine"\n+\n+[mcp_servers.moorline]'),
    });
    const check = await user.run(["setup", "--check", "--json"]);
    expect([check.code, JSON.parse(check.stdout).drift]).toEqual([1, true]);
    expect(snapshot(user.userHome)).toEqual(before);

    expect(await user.run(["setup", "--no-model"])).toMatchObject({ code: 0, stdout: "" });
    expect(await user.run(["setup", "--check"])).toMatchObject({ code: 0 });
  });

  test("a failed download still registers, says that search runs on keywords, and can be retried", async () => {
    using hub = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response("not a model") });
    const user = await sandbox();
    user.env.HF_ENDPOINT = hub.url.href;
    const failed = await user.run(["setup", "--client", "cursor"]);
    expect(failed).toMatchObject({ code: 1, stderr: expect.stringContaining("keywords") });
    expect((await Bun.file(join(user.userHome, ".cursor/mcp.json")).json()).mcpServers.moorline.args).toEqual([
      "serve",
    ]);

    const retried = await user.run(["setup", "--json", "--model-from", await testModels()]);
    expect(JSON.parse(retried.stdout)).toMatchObject({ model: { state: "installed" }, clients: [{ changes: [] }] });
  });

  test.each([
    ["--client", "emacs"],
    ["--client", "none,codex"],
    ["--hooks", "everywhere"],
    ["--no-model", "--model-from=x"],
  ])("%s %s is a wrong call, and changes nothing", async (...args) => {
    const user = await sandbox();
    expect(await user.run(["setup", ...args])).toMatchObject({ code: 2 });
    expect(snapshot(user.userHome)).toEqual({});
  });
});

test("uninstall restores the clients' files and keeps the memories", async () => {
  const user = await sandbox();
  writeFiles(user.userHome, { ".claude.json": "{}" });
  const before = snapshot(user.userHome, ".moorline");
  await user.run(["setup", "--no-model", "--no-builtin-memory", "--client", "claude", "--client", "codex,vscode"]);
  const { id } = await user.json(["remember", "Deploys go out on Tuesdays."]);
  expect(await user.run(["uninstall", "--yes"])).toMatchObject({ code: 0 });
  expect(snapshot(user.userHome, ".moorline")).toEqual(before);
  expect((await user.run(["get", id])).stdout).toContain("Tuesdays");
});

test("write-rules writes at the project's root, and --check then passes", async () => {
  const user = await sandbox();
  expect(await user.run(["write-rules", "--check"])).toMatchObject({ code: 1 });
  user.git(["init", "-q"]);
  const subfolder = join(user.cwd, "src");
  mkdirSync(subfolder);
  expect(await user.run(["write-rules"], { cwd: subfolder })).toMatchObject({ code: 0 });
  expect(readdirSync(user.cwd).sort()).toEqual([".git", "AGENTS.md", "CLAUDE.md", "src"]);
  expect(await user.run(["write-rules", "--check"])).toMatchObject({ code: 0 });
});

test.each([true, false])("self-test passes (model: %p) and leaves nothing behind", async (semantic) => {
  const user = await sandbox();
  user.env.TMPDIR = tempFolder("scratch");
  if (semantic) user.env.MOORLINE_MODELS = await testModels();
  const { stdout, stderr } = await user.run(["self-test", "--json"]);
  expect(stderr).toContain("Self-test passed");
  expect(JSON.parse(stdout)).toEqual({ passed: true, semantic });
  expect([readdirSync(user.env.TMPDIR), readdirSync(user.userHome)]).toEqual([[], []]);
});

describe.each([
  ["claude", ".claude.json"],
  ["codex", ".codex/config.toml"],
])("moorline %s", (agent, config) => {
  async function withFakeAgent() {
    const user = await sandbox();
    writeFiles(user.userHome, { [`bin/${agent}`]: '#!/bin/sh\nprintf "%s\\n" "$(pwd -P)" "$@"\nexit 7\n' });
    chmodSync(join(user.userHome, "bin", agent), 0o755);
    user.env.PATH = join(user.userHome, "bin");
    return user;
  }

  test("registers, then becomes the agent in the folder, with its arguments and exit status", async () => {
    const user = await withFakeAgent();
    mkdirSync(join(user.cwd, "a b"));
    const { code, stdout } = await user.run([agent, "a b", "fix $HOME; now", "--", "--model", "--help"]);
    expect(stdout.split("\n")).toEqual([join(user.cwd, "a b"), "--model", "--help", "--", "fix $HOME; now", ""]);
    expect(code).toBe(7);
    expect(await Bun.file(join(user.userHome, config)).text()).toContain("moorline");
    expect(await eventually(() => workerStatus(user.home))).toHaveProperty("pid");
  });

  test("--no-mcp-setup leaves the agent's files alone", async () => {
    const user = await withFakeAgent();
    expect(await user.run([agent, "--no-mcp-setup"])).toMatchObject({ code: 7 });
    expect(existsSync(join(user.userHome, config))).toBe(false);
    expect(await eventually(() => workerStatus(user.home))).toHaveProperty("pid");
  });

  test("a missing agent or folder is explained before anything is written", async () => {
    const user = await sandbox();
    user.env.PATH = tempFolder("empty");
    expect(await user.run([agent])).toMatchObject({ code: 1, stderr: expect.stringContaining("npm install -g") });
    expect(await user.run([agent, "fix it"])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("not a folder"),
    });
    expect(snapshot(user.userHome)).toEqual({});
  });
});
