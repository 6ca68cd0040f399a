// The user's own git config is obeyed wherever it is, and a repository's commands are not.
import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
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
  writeFiles(folder, { "git/ignore": "scratch.md\n", gitconfig: `[core]\nexcludesFile = ${ignore}\n` });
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

test.each(["a hook", "a command"])("the worker indexes with the config of %s that asked", async (asker) => {
  const { box, config } = await withPrivateFile();
  // The worker is started without the variable, as by an editor.
  await agent(box, "claude", { cwd: box.userHome }).turn("Hello.");
  expect((await settle(box)).worker).not.toBeNull();
  const env = { GIT_CONFIG_GLOBAL: config };
  if (asker === "a command") await box.json(["index", "--background"], { env });
  else {
    const talk = agent(box, "claude");
    Object.assign(talk.env, env);
    await talk.start();
  }
  await settle(box);
  expect(indexed(box)).toEqual(["app.ts"]);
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
