import { expect, test } from "bun:test";
import { chmodSync, mkdirSync, readdirSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { agentsWith } from "../../src/agents/registry.ts";
import { defaultAgents } from "../../src/agents/setup/choose.ts";
import { planRules } from "../../src/agents/setup/rules.ts";
import { instructionsAt } from "../../src/knowledge/rules/instruction-files.ts";
import { said } from "../hooks/agent.ts";
import { EXECUTABLE, sandbox } from "../support/sandbox.ts";
import { writeFiles } from "../support/temp.ts";
import { onTerminal } from "../support/terminal.ts";
import { machine } from "./machine.ts";
import { LISTED_ENTRY, sampleOf } from "./sample.ts";

const found = (user: ReturnType<typeof machine>) =>
  defaultAgents(join(user.home, ".moorline"), user.env).map(({ name }) => name);

test.each(agentsWith("folder").filter(({ server }) => server))("$name is found by its folder", ({ name, folder }) => {
  const user = machine();
  expect(found(user)).toEqual([]);
  mkdirSync(folder(user.env), { recursive: true });
  expect(found(user)).toEqual([name]);
});

test("an agent that was never started is found on PATH, and another program of its name is not", () => {
  const programs = ["bin/gemini", "bin/pi", "lib/node_modules/@github/copilot/npm-loader.js"];
  const user = machine(Object.fromEntries(programs.map((path) => [path, "#!/bin/sh\n"])));
  for (const path of programs) chmodSync(join(user.home, path), 0o755);
  symlinkSync(join(user.home, programs[2]), join(user.home, "bin/copilot"));
  user.env.PATH = join(user.home, "bin");
  expect(found(user)).toEqual(["gemini", "copilot"]);
});

test("plain setup asks once about all the agents' files, and once about all their history", async () => {
  const user = await sandbox();
  const names = ["claude", "gemini", "pi", "cline"];
  for (const name of names)
    (await sampleOf(name)).transcript({ cwd: user.cwd }).user(`In ${name}.`).save(user.userHome);
  using terminal = onTerminal(user, [EXECUTABLE, "setup", "--no-model"]);
  await terminal.press("", "Make these changes?");
  await terminal.press("y", "Make that history searchable?");
  await terminal.press("y", "1 Cline transcript");
  expect(await terminal.exited).toBe(0);
  expect(said(user)).toEqual(names.map((name) => `user: In ${name}.`));
  expect(readdirSync(join(user.home, "clients")).sort()).toEqual(names.map((name) => `${name}.json`).sort());
});

test("GEMINI.md gets the rules where it or Gemini CLI is there, and that agent is not taken to read AGENTS.md", () => {
  const user = machine();
  const writes = () => planRules(user.project, "write", user.env).some(({ path }) => path.endsWith("/GEMINI.md"));
  expect(writes()).toBe(false);
  user.write({ ".gemini/settings.json": "{}" });
  expect(writes()).toBe(true);
  writeFiles(user.project, { "AGENTS.md": "Use pnpm." });
  expect(["gemini", "claude", "pi"].map((name) => instructionsAt(user.project, name).length)).toEqual([0, 1, 1]);
});

test("what an earlier release set up as opencode2 is brought up to date in place, and taken out whole", () => {
  const file = ".config/opencode/opencode.json";
  const original = '{ "mcp": { "servers": {} } }\n';
  const user = machine({ [file]: original });
  user.setup("opencode2");
  renameSync(join(user.home, ".moorline/clients/opencode.json"), join(user.home, ".moorline/clients/opencode2.json"));
  expect(user.setup("opencode,opencode2")).toMatchObject([{ changes: [] }]);
  expect(user.parsed(file)).toEqual({ mcp: { servers: { moorline: { ...LISTED_ENTRY, codemode: false } } } });
  user.uninstall();
  expect(user.read(file)).toBe(original);
  expect([readdirSync(join(user.home, ".config/opencode")), readdirSync(join(user.home, ".moorline/clients"))]).toEqual(
    [["opencode.json"], []],
  );
});
