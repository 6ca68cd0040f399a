import { expect, test } from "bun:test";
import { chmodSync, lstatSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { defaultAgents, namedAgents } from "../../src/agents/setup/choose.ts";
import { backupFolder } from "../../src/agents/setup/receipt.ts";
import { GIT_CONFIG_VARIABLES } from "../../src/store/projects/git-config.ts";
import { machine, PROGRAM } from "./machine.ts";
import { sample as claudeSample } from "./samples/claude.ts";
import { sample as codexSample } from "./samples/codex.ts";

const LIVED_IN = {
  ".claude.json": '{"numStartups":3,"mcpServers":{"other":{"command":"x"}}}',
  ".claude/settings.json": '\uFEFF{\r\n\t"permissions": { "allow": [ ] },\r\n\t"autoMemoryEnabled": true\r\n}',
  ".codex/config.toml":
    '# mine\n[features]\nmemories = true # on purpose\n\n# A server\n[mcp_servers.other]\ncommand = "x"',
  ".codex/hooks.json": "",
};

test("after several runs of setup, uninstall gives back the same bytes and modes", () => {
  const user = machine(LIVED_IN);
  chmodSync(join(user.home, ".claude.json"), 0o640);
  const before = user.snapshot();
  user.setup();
  user.setup("claude,codex,vscode,opencode", { builtinMemory: false, program: ["/moved/moorline"] });
  expect(statSync(join(user.home, ".claude.json")).mode & 0o777).toBe(0o640);
  expect(user.read(".claude/settings.json")).toStartWith("\uFEFF{\r\n\t");
  expect(user.read(".claude/settings.json")).not.toMatch(/[^\r]\n/);
  user.uninstall();
  expect(user.snapshot()).toEqual(before);
});

test("each edited file is backed up where only the user can read it", () => {
  const user = machine(LIVED_IN);
  user.setup();
  const folder = backupFolder(join(user.home, ".moorline"));
  const copies = readdirSync(folder).map((name) => join(folder, name));
  expect(copies.map((copy) => readFileSync(copy, "utf8")).sort()).toEqual(Object.values(LIVED_IN).sort());
  expect([copies[0], dirname(dirname(folder))].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o700]);
});

test("variables that the user passes to the server stay, and those for git join them", () => {
  const user = machine({ ".codex/config.toml": '[mcp_servers.moorline]\nenv_vars = ["MY_KEY", { name = "OTHER" }]\n' });
  user.setup("codex");
  const { env_vars } = user.parsed(".codex/config.toml").mcp_servers.moorline;
  expect(env_vars.slice(0, 3)).toEqual(["MY_KEY", { name: "OTHER" }, "GIT_CONFIG_GLOBAL"]);
  expect(user.setup("codex")[0].changes).toEqual([]);
});

test.each([true, false])("an entry that Claude Code does not read keeps its store, and is removed", (setsUpAgain) => {
  const user = machine({ ".claude/other": "" });
  const store = `${user.home}/.moorline-work`;
  user.env.MOORLINE_HOME = store;
  user.setup("claude", { collab: true });
  user.env.MOORLINE_HOME = "";
  user.write({ ".claude/.config.json": "{}" });
  if (setsUpAgain) {
    user.setup("claude");
    const { env, args } = user.parsed(".claude/.config.json").mcpServers.moorline;
    expect([env.MOORLINE_HOME, args]).toEqual([store, ["serve", "--tools", "collab"]]);
    expect(user.read(".claude/settings.json")).toContain(store);
    expect(user.snapshot()).not.toContainKey(".claude.json");
  }
  user.uninstall();
  expect(Object.keys(user.snapshot()).sort()).toEqual([".claude", ".claude/.config.json", ".claude/other"]);
  expect(user.read(".claude/.config.json")).toBe("{}");
});

test("keys and options that the user added to our entry survive a move of the executable", () => {
  const config = (command) =>
    `[mcp_servers.moorline]\ncommand = "${command}" # ours\nargs = ["serve", "--tools", "collab"]\ndefault_tools_approval_mode = "auto"\nenv_vars = ${JSON.stringify(GIT_CONFIG_VARIABLES)}\nrequired = true\n\n[mcp_servers.moorline.env]\nMOORLINE_MODE = "read-only"\n`;
  const user = machine({ ".codex/config.toml": config("/old/moorline") });
  user.setup("codex");
  expect(user.read(".codex/config.toml")).toStartWith(config(PROGRAM));
});

test("built-in memory goes off on request, stays off, and comes back as it was", () => {
  const user = machine(LIVED_IN);
  user.setup("claude,codex", { builtinMemory: false });
  user.setup();
  expect(user.parsed(".claude/settings.json").autoMemoryEnabled).toBe(false);
  expect(user.parsed(".codex/config.toml")).toMatchObject({
    features: { memories: false },
    memories: { use_memories: false, generate_memories: false },
  });
  user.setup("claude", { builtinMemory: true });
  expect(user.parsed(".claude/settings.json").autoMemoryEnabled).toBe(true);
  user.write({ ".codex/config.toml": `model = "new"\n${user.read(".codex/config.toml")}` });
  user.uninstall();
  expect(user.read(".codex/config.toml").trim()).toBe(`model = "new"\n${LIVED_IN[".codex/config.toml"]}`);
});

test.each([true, false])("a symlinked config stays a link (target exists: %p)", (exists) => {
  const user = machine(exists ? { "dotfiles/claude.json": "{}\n" } : { "dotfiles/other": "" });
  symlinkSync("dotfiles/claude.json", join(user.home, ".claude.json"));
  const before = user.snapshot();
  user.setup("claude");
  expect(lstatSync(join(user.home, ".claude.json")).isSymbolicLink()).toBe(true);
  expect(user.parsed("dotfiles/claude.json")).toEqual(claudeSample.serverConfig);
  user.uninstall();
  expect(user.snapshot()).toEqual(before);
});

test.each([
  ['{"mcpServers": []}', "mcpServers that is not an object"],
  ['{"mcpServers": {"moorline": "x"}}', "mcpServers.moorline that is not an object"],
  ['{"mcpServers": {}, "mcpServers": {}}', "cannot be set"],
  ["[]", "does not hold an object"],
  [new Uint8Array([0x7b, 0xff, 0x7d]), "cannot be read"],
])("%p is refused, and the other client is still registered", (content, reason) => {
  const user = machine({ ".claude.json": content });
  const [claude, codex] = user.setup();
  expect(claude.error).toContain(reason);
  expect(readFileSync(join(user.home, ".claude.json"))).toEqual(Buffer.from(content));
  expect(codex.error).toBeUndefined();
  expect(user.parsed(".codex/config.toml")).toEqual(codexSample.serverConfig);
});

test("an allow rule that the user had before is theirs to keep", () => {
  const user = machine({ ".claude/settings.json": '{"permissions":{"allow":["mcp__moorline"]}}' });
  const before = user.snapshot();
  user.setup("claude");
  user.uninstall();
  expect(user.snapshot()).toEqual(before);
});

test("uninstall finds our entries even after the Moorline home was deleted", () => {
  const user = machine(LIVED_IN);
  user.setup();
  rmSync(join(user.home, ".moorline"), { recursive: true });
  user.uninstall();
  expect(JSON.stringify(Object.values(user.snapshot()))).not.toContain("moorline");
});

test("choices and what to restore follow a client from one home to the next", () => {
  const user = machine(LIVED_IN);
  const before = user.snapshot();
  user.setup("claude", { hooks: "none", builtinMemory: false });
  user.env.MOORLINE_HOME = join(user.home, ".moorline-work");
  user.setup("claude");
  user.env.MOORLINE_HOME = "";
  expect(user.setup("claude")[0].changes).toEqual([]);
  expect(user.parsed(".claude/settings.json").hooks).toBeUndefined();
  user.uninstall();
  expect(user.snapshot()).toEqual(before);
});

test("CLAUDE_CONFIG_DIR and CODEX_HOME move every file", () => {
  const user = machine();
  Object.assign(user.env, { CLAUDE_CONFIG_DIR: join(user.home, "a"), CODEX_HOME: join(user.home, "b") });
  const paths = user.setup().flatMap(({ changes }) => changes.map(({ path }) => relative(user.home, path)));
  expect(paths).toEqual([
    "a/.claude.json",
    "a/settings.json",
    "a/skills/moorline/SKILL.md",
    "b/config.toml",
    "b/hooks.json",
    "b/skills/moorline/SKILL.md",
  ]);
});

test("by default setup takes the agents that it finds, and the clients that it was asked for before", () => {
  const user = machine({ ".codex/auth.json": "{}", ".cursor/mcp.json": "{}" });
  const chosen = () => defaultAgents(join(user.home, ".moorline"), user.env).map((client) => client.name);
  expect(chosen()).toEqual(["codex", "cursor"]);
  user.setup("gemini");
  expect(chosen()).toEqual(["codex", "gemini", "cursor"]);
  expect(namedAgents(["none"])).toEqual([]);
  expect(() => namedAgents(["claude,emacs"])).toThrow('no client "emacs"');
});
