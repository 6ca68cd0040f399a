// What the real clients make of our hook definitions, with a recorder in the place of the executable.
import { describe, expect, setDefaultTimeout, test } from "bun:test";
import { appendFileSync, cpSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { hooksInstalledBySetup } from "../../src/agents/setup/hook-presence.ts";
import { clientNamed, machine } from "../agents/machine.ts";
import {
  askClaude,
  askCodex,
  listCodexHooks,
  noRealClients,
  REAL_CLIENT_TIMEOUT_MS,
  runClient,
} from "../support/real-clients.ts";
import { tempFolder } from "../support/temp.ts";

setDefaultTimeout(REAL_CLIENT_TIMEOUT_MS);

const ROOT = join(import.meta.dir, "../..");
const BYPASS_TRUST = ["--dangerously-bypass-hook-trust"];
const ASK = { claude: (place) => askClaude(place, "hi"), codex: (place) => askCodex(place, "hi", [], BYPASS_TRUST) };

function recordingMachine() {
  const user = machine({ "calls.log": "", ".codex/config.toml": "" });
  const recorder = join(user.home, "it's bin/moorline");
  mkdirSync(dirname(recorder));
  const script = `[ "$1" = hook ] && echo "$(grep -o '"hook_event_name":"[A-Za-z]*' | cut -d '"' -f 4) $*" >> ~/calls.log`;
  writeFileSync(recorder, `#!/bin/sh\n${script}\nexit 0\n`, { mode: 0o755 });
  user.env.PATH = `${join(user.home, "it's bin")}:/usr/bin:/bin`;
  rmSync(join(user.project, ".git"), { recursive: true });
  Bun.spawnSync(["git", "init", "-q", user.project], { env: user.env });
  appendFileSync(join(user.home, ".codex/config.toml"), `[projects."${user.project}"]\ntrust_level = "trusted"\n`);
  return {
    ...user,
    cwd: user.project,
    program: [recorder],
    calls: () => user.read("calls.log").split("\n").filter(Boolean),
  };
}

const conversation = (words: string) =>
  ["SessionStart", "UserPromptSubmit", "Stop", "SessionEnd"].map((event) => `${event} ${words}`);

describe.skipIf(noRealClients).each(["claude", "codex"] as const)("real %s", (agent) => {
  test("runs the user's hooks once for each event, and finds the skill", async () => {
    const user = recordingMachine();
    user.env.MOORLINE_HOME = join(user.home, "a $store");
    user.setup(agent, { program: user.program });
    const { requests } = await ASK[agent](user);
    expect(user.calls()).toEqual(conversation(`hook --client ${agent} --home ${user.env.MOORLINE_HOME}`));
    expect(requests[0]).toContain(agent === "claude" ? "When and how to use Moorline" : "moorline/SKILL.md");
  });

  test("runs a project's hooks from a subfolder, as hooksInstalledBySetup expects", async () => {
    const user = recordingMachine();
    const cwd = join(user.project, "src");
    mkdirSync(cwd);
    user.setup(agent, { program: user.program, hooks: "project" });
    await ASK[agent]({ env: user.env, cwd });
    expect(user.calls()).toEqual(conversation(`hook --client ${agent}`));
    expect(await hooksInstalledBySetup(clientNamed(agent), cwd, user.env)).toBe(true);
  });

  test("in a linked worktree, runs the project's hooks just when hooksInstalledBySetup says so", async () => {
    const user = recordingMachine();
    const cwd = join(tempFolder(), "worktree");
    const git = (...args: string[]) => Bun.spawnSync(["git", ...args], { cwd: user.project, env: user.env });
    git("-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "--allow-empty", "-m", "Start");
    git("worktree", "add", cwd);
    user.setup(agent, { program: user.program, hooks: "project", cwd });
    const outcome = async () => {
      await ASK[agent]({ env: user.env, cwd });
      return [user.calls().length > 0, await hooksInstalledBySetup(clientNamed(agent), cwd, user.env)];
    };
    expect(await outcome()).toEqual([agent === "claude", agent === "claude"]);
    mkdirSync(join(cwd, `.${agent}`));
    expect(await outcome()).toEqual([true, true]);
  });

  test("runs PreToolUse for an edit, and not for a shell command", async () => {
    const user = recordingMachine();
    user.setup(agent, { program: user.program });
    const patch = JSON.stringify("*** Begin Patch\n*** Add File: a.txt\n+a\n*** End Patch");
    if (agent === "claude") {
      const write = { tool: "Write", input: { file_path: join(user.project, "a.txt"), content: "a" } };
      await askClaude(user, "hi", [{ tool: "Bash", input: { command: "pwd" } }, write]);
    } else {
      const scripts = ['await tools.exec_command({cmd: "pwd"})', `await tools.apply_patch(${patch})`];
      await askCodex(
        user,
        "hi",
        scripts.map((input) => ({ tool: "exec", input })),
        BYPASS_TRUST,
      );
    }
    expect(user.calls().filter((call) => call.startsWith("PreToolUse"))).toHaveLength(1);
  });

  test("installs the plugin from the marketplace and runs its hooks", async () => {
    const user = recordingMachine();
    const marketplace = tempFolder("marketplace");
    for (const path of [".claude-plugin", "assets"])
      cpSync(join(ROOT, path), join(marketplace, path), { recursive: true });
    await runClient(agent, user, ["plugin", "marketplace", "add", marketplace]);
    await runClient(agent, user, ["plugin", agent === "claude" ? "install" : "add", "moorline@moorline"]);
    const { requests } = await ASK[agent](user);
    expect(user.calls()).toEqual(conversation(`hook --client ${agent} --plugin`));
    expect(requests[0]).toContain("moorline:moorline");
    expect(await user.doctor()).toContainEqual(expect.objectContaining({ detail: "attached through the plugin" }));
  });
});

describe.skipIf(noRealClients)("real clients", () => {
  test.each([".", "assets/plugin"])("claude plugin validate --strict passes for %s", async (path) => {
    const { stdout } = await runClient("claude", recordingMachine(), [
      "plugin",
      "validate",
      join(ROOT, path),
      "--strict",
    ]);
    expect(stdout).toContain("Validation passed");
  });

  test("uninstall keeps what the clients themselves wrote after setup", async () => {
    const user = recordingMachine();
    const servers = () => [user.parsed(".claude.json").mcpServers, user.parsed(".codex/config.toml").mcp_servers];
    user.env.MOORLINE_HOME = join(user.home, "store");
    user.setup("claude,codex", { program: user.program, builtinMemory: false });
    await runClient("claude", user, ["mcp", "add", "-s", "user", "other", "--", "true"]);
    await runClient("codex", user, ["mcp", "add", "other", "--", "true"]);
    expect(user.setup("claude,codex", { program: user.program }).flatMap(({ changes }) => changes)).toEqual([]);
    user.uninstall();
    expect(servers().map(Object.keys)).toEqual([["other"], ["other"]]);
    expect(Object.keys(user.parsed(".codex/config.toml"))).toEqual(["projects", "mcp_servers"]);
  });

  test("doctor agrees with Codex on whether the hooks are trusted", async () => {
    const user = recordingMachine();
    const verdicts = async () => [
      [...new Set((await listCodexHooks(user)).map((hook) => hook.trustStatus))],
      (await user.doctor()).find((finding) => finding.name === "Codex hooks")?.level,
    ];
    user.setup("codex", { program: user.program });
    expect(await verdicts()).toEqual([["untrusted"], "WARN"]);

    // What Codex writes when its user agrees.
    const hooks = await listCodexHooks(user);
    expect(hooks).toHaveLength(clientNamed("codex").hooks.layout.events.length);
    for (const { key, currentHash } of hooks) {
      appendFileSync(
        join(user.home, ".codex/config.toml"),
        `\n[hooks.state."${key}"]\ntrusted_hash = "${currentHash}"\n`,
      );
    }
    expect(user.setup("codex", { program: user.program })[0]).toMatchObject({ changes: [], notices: [] });
    expect(await verdicts()).toEqual([["trusted"], "OK"]);

    user.setup("codex", { program: ["/moved/moorline"] });
    expect(await verdicts()).toEqual([["modified"], "WARN"]);
  });
});
