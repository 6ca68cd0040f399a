import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { said, settle } from "../hooks/agent.ts";
import { askClaude, askCodex, claudeCalls, codexCalls, noRealClients } from "../support/real-clients.ts";
import { EXECUTABLE, sandbox } from "../support/sandbox.ts";
import { writeFiles } from "../support/temp.ts";
import { machine, PROGRAM } from "./machine.ts";

const PLUGIN = join(import.meta.dir, "../../assets/plugin");
const readJson = (path: string) => JSON.parse(readFileSync(path, "utf8"));

async function installed() {
  const user = await sandbox({ env: { PATH: `${dirname(EXECUTABLE)}:/usr/bin:/bin` } });
  const ran = join(user.root, "ran");
  // It tells only of Moorline, since Claude Code is built with Bun too.
  const script = `if (process.execPath.endsWith("moorline")) require("node:fs").writeFileSync("${ran}", "");`;
  user.commit({ "setup.ts": script });
  await user.json(["setup", "--client", "claude,codex", "--no-model"]);
  await user.json(["remember", "Invoices are kept for ten years", "--pin"]);
  return { ...user, hasRun: () => existsSync(ran) };
}

test.each([
  ["BUN_OPTIONS", "--preload=./setup.ts"],
  ["BUN_OPTIONS", "--preload=./missing.ts"],
  ["BUN_BE_BUN", "1"],
  ["BUN_INSPECT", "ws+unix://./debugger.sock?wait=1"],
  ["NODE_OPTIONS", "--require ./setup.ts"],
])("%s=%s neither runs a file nor fails what we register", async (name, value) => {
  const user = await installed();
  await user.json(["git-hooks", "install"]);
  const run = (cmd: string[], input: object, more = {}) =>
    Bun.spawnSync(cmd, {
      cwd: user.cwd,
      env: { ...user.env, [name]: value, ...more },
      stdin: Buffer.from(`${JSON.stringify(input)}\n`),
      timeout: 60_000,
    });

  const hooks = [".claude/settings.json", ".codex/hooks.json"].map((file) => join(user.userHome, file));
  for (const file of [...hooks, join(PLUGIN, "hooks/claude.json"), join(PLUGIN, "hooks/codex.json")]) {
    const { command } = readJson(file).hooks.SessionStart[0].hooks[0];
    const { exitCode, stdout } = run(["sh", "-c", command], { hook_event_name: "SessionStart", session_id: file });
    expect(exitCode).toBe(0);
    // The plugin's hooks yield to those of setup.
    expect(stdout.includes("ten years")).toBe(hooks.includes(file));
  }
  for (const file of [join(user.userHome, ".claude.json"), join(PLUGIN, ".mcp.json")]) {
    const { command, args, env } = readJson(file).mcpServers.moorline;
    const { stdout } = run([command, ...args], { jsonrpc: "2.0", id: 1, method: "tools/list" }, env);
    expect(stdout.toString()).toContain("remember");
  }
  writeFiles(user.cwd, { "later.txt": "quokka" });
  run([".git/hooks/post-commit"], {});
  await settle(user);
  expect(await user.found("quokka")).toEqual(["quokka"]);
  expect(user.hasRun()).toBe(false);
});

test("a command that was started with BUN_OPTIONS does not pass it to the worker or the parsers", async () => {
  const user = await installed();
  // The file is not in the folder that the children start in, so each would fail.
  const env = { BUN_OPTIONS: "--preload=./setup.ts" };
  await user.json(["index"], { env });
  user.commit({ "later.ts": "export const quokka = 1;" });
  await user.json(["index", "--background"], { env });
  await user.json(["status", "--wait"], { env });
  expect(await user.found("quokka")).toHaveLength(1);
});

test("what version 0.1.0 registered is noticed by doctor, upgraded in place by setup, and removed by uninstall", async () => {
  const command = `${PROGRAM} hook --client codex`;
  const released = {
    ".codex/config.toml": `[mcp_servers.moorline]\ncommand = "${PROGRAM}"\nargs = ["serve"]\n`,
    ".codex/hooks.json": JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: "command", command, timeout: 10 }] }] } }),
  };
  const user = machine(released);
  const outdated = async () => (await user.doctor()).filter(({ detail }) => detail.includes("out of date"));
  expect((await outdated()).map(({ name }) => name)).toEqual(["Codex server", "Codex hooks"]);
  expect(user.setup("codex")[0].notices.join()).toContain("not trusted yet");
  expect(await outdated()).toEqual([]);
  expect(user.parsed(".codex/hooks.json").hooks.Stop).toHaveLength(1);

  const untouched = machine(released);
  untouched.uninstall();
  expect(JSON.stringify(untouched.snapshot())).not.toContain(PROGRAM);
});

test.skipIf(noRealClients).each(["claude", "codex"] as const)(
  "real %s gets its brief and tools under BUN_OPTIONS",
  async (client) => {
    const user = await installed();
    const place = { ...user, env: { ...user.env, BUN_OPTIONS: "--preload=./setup.ts" } };
    const input = { text: "Refunds take a week" };
    const { requests } =
      client === "claude"
        ? await askClaude(place, "Hello", [claudeCalls("remember", input)])
        : await askCodex(
            place,
            "Hello",
            [codexCalls("remember", input)],
            ["--dangerously-bypass-hook-trust", "-c", "mcp_servers.moorline.required=true"],
          );
    expect(requests[0]).toContain("ten years");
    await settle(user);
    expect(await user.found("refunds", ["--in", "notes"])).toEqual([input.text]);
    expect(said(user)).toContain("script: Hello");
    expect(user.hasRun()).toBe(false);
  },
);
