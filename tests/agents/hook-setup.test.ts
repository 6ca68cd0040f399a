import { expect, test } from "bun:test";
import { mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { hooksInstalledBySetup } from "../../src/agents/setup/hook-presence.ts";
import { hookCommand, hookWords } from "../../src/agents/setup/hooks.ts";
import { clientNamed, machine, PROGRAM, snapshot } from "./machine.ts";

const FILES = { claude: ".claude/settings.json", codex: ".codex/hooks.json" };
const AGENTS = ["claude", "codex"] as const;
const CLEARED = "BUN_OPTIONS= BUN_BE_BUN= BUN_INSPECT= BUN_INSPECT_CONNECT_TO= BUN_INSPECT_PRELOAD=";
const foreign = (command: string) => ({ hooks: [{ type: "command", command }] });

test.each(AGENTS)("%s: twice beside a foreign hook, that one survives and ours appears once", (agent) => {
  const theirs = foreign(`/home/moorline/bin/other hook --client ${agent}`);
  const user = machine({ [FILES[agent]]: JSON.stringify({ hooks: { SessionStart: [theirs] } }, null, 2) });
  user.setup(agent);
  user.setup(agent);
  const guard = agent === "claude" ? " || true" : "";
  const ours = (timeout: number) => ({
    hooks: [{ type: "command", command: `${CLEARED} ${PROGRAM} hook --client ${agent}${guard}`, timeout }],
  });
  // Spelled out, because changing any of it makes every Codex user trust the hooks again.
  expect(user.parsed(FILES[agent]).hooks).toEqual({
    SessionStart: [theirs, ours(10)],
    SubagentStart: [ours(10)],
    UserPromptSubmit: [ours(10)],
    PreToolUse: [{ matcher: agent === "claude" ? "Edit|Write|MultiEdit|NotebookEdit" : "apply_patch", ...ours(10) }],
    ...(agent === "claude"
      ? { PostToolUseFailure: [{ matcher: "Bash|PowerShell", ...ours(10) }] }
      : { PostToolUse: [{ matcher: "Bash", ...ours(10) }] }),
    Stop: [ours(10)],
    PreCompact: [ours(10)],
    SessionEnd: [ours(3)],
  });
});

test("a moved executable is updated in place, and uninstall keeps what the user added since", () => {
  const user = machine();
  user.setup("codex", { program: ["/first/renamed"] });
  const { hooks } = user.parsed(FILES.codex);
  hooks.Stop[0].hooks[0].timeout = 99;
  hooks.Stop[0].hooks.push(foreign("beside").hooks[0]);
  hooks.Stop.push(foreign("after"));
  user.write({ [FILES.codex]: JSON.stringify({ hooks }) });

  user.setup("codex");
  hooks.Stop[0].hooks[0].command = `${CLEARED} ${PROGRAM} hook --client codex`;
  expect(user.parsed(FILES.codex).hooks.Stop).toEqual(hooks.Stop);
  user.uninstall();
  expect(user.parsed(FILES.codex)).toEqual({ hooks: { Stop: [foreign("beside"), foreign("after")] } });
});

test("the shell hands any folder name to the hook unchanged", () => {
  const names = fc.string({ unit: fc.constantFrom(..."a '\"$`\\;&|*~#=(\né"), minLength: 1 });
  fc.assert(
    fc.property(names, (name) => {
      const given = hookWords("claude", { program: ["printf", "%s\\0"], folders: { MOORLINE_HOME: name } });
      const command = hookCommand(clientNamed("claude").hooks, given);
      const words = Bun.spawnSync(["sh", "-c", command]).stdout.toString().split("\0");
      expect(words).toEqual(["hook", "--client", "claude", "--home", name, ""]);
    }),
    { seed: 11, numRuns: 60 },
  );
});

test.each(AGENTS)("%s: hooks are in one scope at a time, and the choice is remembered", async (agent) => {
  const user = machine();
  const untouched = snapshot(user.project);
  const active = () =>
    Promise.all([user.project, user.home].map((cwd) => hooksInstalledBySetup(clientNamed(agent), cwd, user.env)));
  expect(await active()).toEqual([false, false]);
  for (const [hooks, expected] of [
    ["user", [true, true]],
    ["project", [true, false]],
    ["none", [false, false]],
    ["project", [true, false]],
  ] as const) {
    user.setup(agent, { hooks });
    expect(user.setup(agent, { cwd: user.home })[0].changes).toEqual([]);
    expect(await active()).toEqual([...expected]);
  }
  user.uninstall();
  expect(snapshot(user.project)).toEqual(untouched);
  expect(user.snapshot()).toEqual({});
});

test("project hooks do not follow a link out of the project", () => {
  const user = machine();
  mkdirSync(join(user.home, "outside"));
  symlinkSync(join(user.home, "outside"), join(user.project, ".codex"));
  expect(user.setup("codex", { hooks: "project" })[0].error).toContain("leads out of the project");
  expect(readdirSync(join(user.home, "outside"))).toEqual([]);
});

test("setup says that Codex has yet to trust the hooks, and writes no trust", () => {
  const user = machine();
  expect(user.setup("codex")[0].notices.join()).toContain("not trusted yet");
  expect(Object.keys(user.parsed(FILES.codex).hooks)).toEqual(clientNamed("codex").hooks.layout.events);
  expect(user.parsed(".codex/config.toml").hooks).toBeUndefined();
});
