import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { allCommands } from "../../src/app/cli/run.ts";
import { EVERYDAY, TOPICS } from "../../src/app/cli/topics.ts";
import { groupOf } from "../../src/app/cli/tree.ts";
import { sandbox } from "../support/sandbox.ts";

const rowsOf = (help: string) => [...help.matchAll(/^ {2}(\S+(?: \S+)?) {2}/gm)].map(([, name]) => name);

test("the help fits one screen, and leads with setup", async () => {
  const box = await sandbox();
  const { stdout } = await box.run(["--help"]);
  const lines = stdout.trimEnd().split("\n");
  expect(lines.length).toBeLessThanOrEqual(36);
  expect(lines.filter(({ length }) => length > 80)).toEqual([]);
  expect(rowsOf(stdout)).toEqual([...EVERYDAY, ...Object.keys(TOPICS)]);
  expect((await box.run(["help"])).stdout).toBe(stdout);
});

test("the topics and --all list every command but the internal ones, which still run", async () => {
  const box = await sandbox();
  const { Internal, ...others } = await allCommands();
  const listed = Object.values(others).flat();
  const names = listed.map(({ name }) => name).sort();
  expect(Internal.map(({ name }) => name)).toEqual(["serve", "worker", "parser", "relate", "graph"]);
  expect(listed.map(groupOf).filter((word) => word in TOPICS)).toEqual([]);

  const inTopics = [];
  for (const topic of Object.keys(TOPICS)) inTopics.push(...rowsOf((await box.run(["help", topic])).stdout));
  expect(inTopics.sort()).toEqual(names);
  expect(rowsOf((await box.run(["--help", "--all"])).stdout).sort()).toEqual(names);
  expect((await box.run(["completions", "bash"])).stdout).not.toMatch(/\b(relate|parser)\b/);
  expect(await box.json(["graph", "fact_stats"])).toMatchObject({ action: "fact_stats" });
  expect((await box.run(["graph", "--json", "health"])).code).toBe(0);
  expect(await box.json(["relate", "facts", "api"])).toMatchObject({ action: "facts" });
});

test.each([
  ["config", "set"],
  ["graph", "health"],
  ["graph --help", "health"],
  ["sessions --help", "sessions show"],
])("%s shows its commands", async (line, member) => {
  const { code, stdout } = await (await sandbox()).run(line.split(" "));
  expect([code, stdout]).toEqual([0, expect.stringMatching(new RegExp(`COMMANDS[^]*^ +${member}  `, "m"))]);
});

test.each([
  ["serach redis", "moorline search"],
  ["ls", "moorline list"],
  ["rm 3fa9c2", "moorline forget"],
  ["Setup", "moorline setup"],
  ["session show 12", "moorline sessions show"],
  ["distil", "moorline sessions distil"],
  ["rules", "moorline list --tag learnt"],
  ["notes", "moorline help notes"],
  ["help converstions", "moorline help conversations"],
  ["--verison", "moorline --version"],
  ["sessions list", "moorline sessions"],
  ["sessions shwo 12", "moorline sessions show"],
  ["list sessions", "moorline sessions"],
  ["list projects", "moorline project list"],
  ["project ls", "moorline project list"],
  ["graph helth", "moorline graph health"],
  ["backup ls", "moorline backup list"],
  ["search x --limt 3", "--limit"],
  ["search x -n 3", "--limit"],
  ["search x -limit 3", "--limit"],
  ["search x --all_projects", "--all-projects"],
  ["remember x --tags a", "--tag"],
  ["setup --no-modle", "--no-model"],
  ["list decisions", "--kind decision"],
  ["brief why so slow", '--prompt "why so slow"'],
])("%s names %s, and does nothing", async (line, meant) => {
  const box = await sandbox();
  const stderr = expect.stringContaining(`Did you mean \`${meant}\`?`);
  expect(await box.run(line.split(" "))).toEqual({ code: 2, stdout: "", stderr });
  expect([existsSync(box.home), existsSync(join(box.cwd, "ls"))]).toEqual([false, false]);
});

test.each(["xyzzy", "workr", "constructor", "search x --frobnicate", "search x --no-limit"])(
  "%s gets no wild guess",
  async (line) => {
    const { code, stderr } = await (await sandbox()).run(line.split(" "));
    expect([code, stderr]).toEqual([2, expect.not.stringMatching(/Did you mean|\n +at /)]);
  },
);

test("text needs no quotes, unless a flag stands within it", async () => {
  const box = await sandbox();
  const { id } = await box.json("remember --kind decision use uv here --tag tooling".split(" "));
  expect(await box.json(["get", id])).toMatchObject({ text: "use uv here", kind: "decision", tags: ["tooling"] });
  await box.json(["revise", id, "use", "uv", "everywhere"]);
  expect((await box.json(["search", "where", "uv"])).hits).toMatchObject([{ text: "use uv everywhere" }]);

  for (const line of ["remember run npm install --global tsx", "remember never push --frobnicate"]) {
    expect(await box.run(line.split(" "))).toMatchObject({ code: 2, stderr: expect.stringContaining("in quotes") });
  }
  await box.run("remember -- run npm install --global tsx".split(" "));
  const texts = (await box.json(["list"])).entries.map(({ text }) => text);
  expect(texts).toEqual(["run npm install --global tsx", "use uv everywhere"]);
});
