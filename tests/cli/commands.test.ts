import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArguments } from "../../src/app/cli/arguments.ts";
import { allCommands } from "../../src/app/cli/run.ts";
import { groupOf } from "../../src/app/cli/tree.ts";
import { toolSetsAskedBy } from "../../src/app/mcp/tool-sets.ts";
import { sandbox } from "../support/sandbox.ts";
import { writeFiles } from "../support/temp.ts";

test.each([
  [["nonsense"], "not a command"],
  [["project", "frobnicate"], "project list"],
  [["project", "--json"], "project list"],
  [["search", "x", "--limit"], "--limit needs a value"],
  [["search", "x", "--topic", "--json"], "--topic needs a value"],
  [["status", "--wait=1"], "--wait takes no value"],
  [["remember"], "TEXT is missing"],
  [["fact", "query", "two", "words"], "quotes"],
  [["search", "x", "--limt", "3"], "--limt"],
  [["search", "x", "--limit", "201"], "200"],
  [["search", "x", "--in", "mail"], "notes"],
  [["list", "--since", "01/02/2026"], "day or the month"],
])("the wrong call %j exits 2 and says why on stderr", async (args, cause) => {
  expect(await (await sandbox()).run(args)).toEqual({ code: 2, stdout: "", stderr: expect.stringContaining(cause) });
});

test("text that starts with a dash is text", async () => {
  const box = await sandbox();
  for (const args of [["- a bullet"], ["--force is banned"], ["--", "--help"]]) await box.run(["remember", ...args]);
  expect((await box.json(["list"])).entries.map(({ text }) => text)).toEqual([
    "--help",
    "--force is banned",
    "- a bullet",
  ]);
});

test.each(["- name: DB_HOST", "-_", "--_=x y", "--no-_ is odd"])(
  "%j is text to every kind of command",
  async (text) => {
    const box = await sandbox();
    const { id } = await box.json(["remember", text]);
    expect(await box.json(["get", id])).toMatchObject({ text });
    expect((await box.run(["fact", "add", "lists", "start with", text])).code).toBe(0);
    expect(await box.run(["config", text])).toMatchObject({ code: 2, stderr: expect.stringContaining("Use one of") });
  },
);

test("every command has examples, and they parse", async () => {
  for (const command of Object.values(await allCommands()).flat()) {
    expect(command.examples).not.toBeEmpty();
    for (const example of command.examples.filter((line) => !/[|<>]/.test(line))) {
      const words =
        example.slice(example.indexOf(command.name) + command.name.length).match(/"[^"]*"|'[^']*'|\S+/g) ?? [];
      if (!words.includes("-"))
        await parseArguments(
          command,
          words.map((word) => word.replace(/^["']|["']$/g, "")),
        );
    }
  }
});

test("config.toml as editors save it is read, the environment wins, and a bad value is named", async () => {
  const box = await sandbox();
  writeFiles(box.home, { "config.toml": '\ufeff# ünïcode\r\n\r\nmode = "read-only"\r\n' });
  expect((await box.json(["status"])).mode).toBe("read-only");
  expect((await box.json(["status"], { env: { MOORLINE_MODE: "trusted" } })).mode).toBe("trusted");
  expect((await box.json(["status"], { env: { MOORLINE_MODE: "" } })).mode).toBe("read-only");

  writeFiles(box.home, { "config.toml": "threads = 0" });
  expect(await box.run(["status"])).toMatchObject({ code: 1, stderr: expect.stringContaining("threads in") });
  expect(await box.run(["doctor"])).toMatchObject({ code: 1, stdout: expect.stringMatching(/FAIL +config/) });
});

test("doctor creates nothing, changes nothing, and fails only on a FAIL", async () => {
  const box = await sandbox({ model: true });
  const levels = async () =>
    Object.fromEntries((await box.json(["doctor"])).checks.map(({ name, level }) => [name, level]));
  expect(await levels()).toMatchObject({ store: "INFO", model: "OK", runtime: "OK" });
  expect(existsSync(box.home)).toBe(false);

  await box.json(["remember", "note", "--wait"]);
  await box.json(["worker", "--stop"]);
  const path = join(box.home, "memory.sqlite3");
  const before = readFileSync(path);
  expect(await levels()).toMatchObject({ store: "OK", schema: "OK", integrity: "OK", queue: "OK", worker: "INFO" });
  expect(readFileSync(path).equals(before)).toBe(true);

  await Bun.write(path, before.fill(0xff, 5 * 4096, 9 * 4096));
  expect(await box.run(["doctor"])).toMatchObject({ code: 1, stdout: expect.stringMatching(/FAIL +integrity/) });
});

test("a family of commands shows examples of its own, and a wrong choice lists the right ones", async () => {
  const box = await sandbox();
  const { stdout } = await box.run(["collab", "--help"]);
  expect(stdout).toContain("EXAMPLES\n\n  moorline collab start ");
  const { stderr } = await box.run(["collab", "start", "Refunds", "--mode", "ful"]);
  expect(stderr).toContain("--mode must be one of review, full.");
});

test("every command is reached by its name, and its help is plain in a pipe", async () => {
  const box = await sandbox();
  // The commands of a group are found alike, so its last stands for the rest.
  const byGroup = Object.values(await allCommands()).flatMap((commands) => [
    ...Map.groupBy(commands, groupOf).values(),
  ]);
  for (const { name } of byGroup.map((members) => members.at(-1))) {
    // Its help is that of its group.
    if (name === "graph") continue;
    const { stdout } = await box.run([...name.split(" "), "--help"]);
    expect(stdout).toContain(`USAGE moorline ${name} [OPTIONS]`);
    expect(stdout).not.toMatch(/ $/m);
  }
});

test.each([
  ["serve", []],
  ["serve --tools collab", ["collab"]],
  ["serve --tools=maintenance,collab", ["collab", "maintenance"]],
  ["serve --tools maintenance --tools collab", ["collab", "maintenance"]],
  ["serve --tools colab", undefined],
  ["serve --tools collabmaintenance", undefined],
  ["serve --tools", undefined],
  ["serve --help", undefined],
])("%s starts without the CLI only if it is correct", (line, sets) => {
  expect(toolSetsAskedBy(line.split(" "))).toEqual(sets);
});
