// The user's own git config is obeyed wherever it is, and a repository's commands are not.
import { expect, test } from "bun:test";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { currentGitConfig, underGitConfig } from "../../src/store/projects/git-config.ts";
import { agent, settle } from "../hooks/agent.ts";
import { type Sandbox, sandbox } from "../support/sandbox.ts";
import { writeFiles } from "../support/temp.ts";

const indexed = (box: Sandbox) => box.sql("SELECT DISTINCT source FROM entries WHERE kind = 'chunk'").flat();

async function withPrivateFile() {
  const box = await sandbox();
  box.commit({ "app.ts": "export const app = 1;" });
  writeFiles(box.cwd, { "scratch.md": "Thoughts about my manager." });
  const folder = join(box.root, "dotfiles");
  const ignore = join(folder, "git/ignore");
  writeFiles(folder, { "git/ignore": "scratch.*\n", gitconfig: `[core]\nexcludesFile = ${ignore}\n` });
  return { box, folder, ignore, config: join(folder, "gitconfig") };
}

test.each([
  ["GIT_CONFIG_GLOBAL", ({ config }) => ({ GIT_CONFIG_GLOBAL: config })],
  ["GIT_CONFIG_SYSTEM", ({ config }) => ({ GIT_CONFIG_SYSTEM: config })],
  ["XDG_CONFIG_HOME", ({ folder }) => ({ XDG_CONFIG_HOME: folder })],
  [
    "GIT_CONFIG_COUNT",
    ({ ignore }) => ({ GIT_CONFIG_COUNT: "1", GIT_CONFIG_KEY_0: "core.excludesFile", GIT_CONFIG_VALUE_0: ignore }),
  ],
])("a file that is ignored through %s leaves the index", async (_name, variables) => {
  const user = await withPrivateFile();
  await user.box.json(["index"]);
  expect(indexed(user.box)).toContain("scratch.md");
  await user.box.json(["index"], { env: variables(user) });
  expect(indexed(user.box)).toEqual(["app.ts"]);
});

/** The worker outlives whoever started it, such as an editor with other variables. */
async function startWorker(box: Sandbox, env = {}) {
  const editor = agent(box, "claude", { cwd: box.userHome });
  Object.assign(editor.env, env);
  await editor.turn("Hello.");
  expect((await settle(box)).worker).not.toBeNull();
}

test("the worker indexes with the config of the hook that asked", async () => {
  const { box, config } = await withPrivateFile();
  await startWorker(box);
  const talk = agent(box, "claude");
  Object.assign(talk.env, { GIT_CONFIG_GLOBAL: config });
  await talk.start();
  await settle(box);
  expect(indexed(box)).toEqual(["app.ts"]);
});

test("a variable that only the worker has does not hide the user's config", async () => {
  const { box, ignore } = await withPrivateFile();
  writeFiles(box.userHome, { ".gitconfig": `[core]\nexcludesFile = ${ignore}\n` });
  await startWorker(box, { GIT_CONFIG_GLOBAL: "/dev/null" });
  await box.json(["index", "--background"], { env: { GIT_CONFIG_GLOBAL: undefined } });
  await settle(box);
  expect(indexed(box)).toEqual(["app.ts"]);
});

test("of the settings in variables, the worker is handed only those that decide what is listed", () => {
  const pair = (index, key, value) => ({ [`GIT_CONFIG_KEY_${index}`]: key, [`GIT_CONFIG_VALUE_${index}`]: value });
  const given = {
    GIT_CONFIG_COUNT: "2",
    ...pair(0, "http.extraHeader", "token"),
    ...pair(1, "core.excludesfile", "/x"),
  };
  expect(underGitConfig(given, currentGitConfig)).toEqual({
    GIT_CONFIG_COUNT: "1",
    ...pair(0, "core.excludesfile", "/x"),
  });
});

test("the worker does not follow a note's code into an ignored file", async () => {
  const { box, config } = await withPrivateFile();
  const code = "export function retryDelay() {\n  return 250;\n}\n";
  box.commit({ "retry.ts": code });
  const env = { GIT_CONFIG_GLOBAL: config };
  const { id } = await box.json(["remember", "`retryDelay` in retry.ts returns 250."], { env });
  await startWorker(box);
  writeFiles(box.cwd, { "retry.ts": "export {};\n", "scratch.ts": code });
  const note = await box.json(["get", id], { env });
  expect(note.status).toBe("contradicted");
  expect(JSON.stringify(note)).not.toContain("scratch");
});

test("a note that is given an ignored file notices a change, without keeping or showing the text", async () => {
  const { box, config } = await withPrivateFile();
  const env = { GIT_CONFIG_GLOBAL: config };
  const { id } = await box.json(["remember", "The plan is written down.", "--file", "scratch.md"], { env });
  expect(box.sql("SELECT claims FROM anchors").join()).not.toContain("manager");
  writeFiles(box.cwd, { "scratch.md": "More about my manager." });
  const { stdout } = await box.run(["why", id, "--diff"], { env });
  expect(stdout).toContain("stale");
  expect(stdout).not.toContain("manager");
});

test("the worker's check of instruction files finds no code in a file that the hook's config ignores", async () => {
  const { box, config, ignore } = await withPrivateFile();
  const code = "export function fetchLedger() {\n  return 1;\n}\n";
  rmSync(join(box.cwd, "scratch.md"));
  box.commit({ "AGENTS.md": "Always load rows with `fetchLedger()`.\n", "ledger.ts": code });
  box.commit({ "ledger.ts": "" });
  writeFiles(box.cwd, { "scratch.ts": code });
  writeFileSync(ignore, "scratch.ts\n");
  await agent(box, "claude", { cwd: box.userHome }).turn("Hello.");
  const talk = agent(box, "claude");
  talk.env.GIT_CONFIG_GLOBAL = config;
  await talk.start();
  await settle(box);
  expect((await box.run(["brief"], { env: talk.env })).stdout).toMatch(/AGENTS\.md.*fetchLedger/);
});

test("the user's ignore files hold in a repository that git refuses", async () => {
  const { box, config } = await withPrivateFile();
  writeFiles(box.cwd, { ".git/config": "[broken", ".git/info/exclude": "mine.md", "mine.md": "Only for me." });
  await box.json(["index"], { env: { GIT_CONFIG_GLOBAL: config } });
  expect(indexed(box)).toEqual(["app.ts"]);
  await box.json(["remember", "The plan is written down.", "--file", "mine.md", "--file", "app.ts"]);
  const claims = box.sql("SELECT claims FROM anchors").join();
  expect(claims).toContain("const app");
  expect(claims).not.toContain("Only for me");
});

test("no config makes git run a program, and GIT_DIR leads nowhere else", async () => {
  const { box } = await withPrivateFile();
  const ran = join(box.root, "ran");
  const other = box.commit({ "other.ts": "export const other = 1;" }, join(box.root, "other"));
  writeFiles(other, { ".git/info/exclude": "app.ts\n" });
  writeFiles(box.cwd, { ".git/tools": `[core]\nfsmonitor = touch ${ran}\n` });
  const env = { GIT_CONFIG_GLOBAL: ".git/tools", GIT_DIR: join(other, ".git") };
  await box.json(["index"], { env });
  await box.json(["remember", "`app` in app.ts is 1."], { env });
  await box.run(["check"], { env });
  expect(indexed(box)).toContain("app.ts");
  expect(existsSync(ran)).toBe(false);
});
