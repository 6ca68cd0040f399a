import { expect, test } from "bun:test";
import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { SETTINGS } from "../../src/base/setting-table.ts";
import { type Sandbox, sandbox } from "../support/sandbox.ts";
import { writeFiles } from "../support/temp.ts";

const configOf = (box: Sandbox) => readFileSync(join(box.home, "config.toml"), "utf8");

test("a setting is written with its type, takes effect, and can be taken out", async () => {
  const box = await sandbox();
  expect((await box.json(["config", "list"])).settings.map(({ key }) => key)).toEqual(Object.keys(SETTINGS));
  expect(existsSync(box.home)).toBe(false);
  for (const pair of [
    ["mode", "read-only"],
    ["metrics", "off"],
    ["brief_tokens", "500"],
  ])
    await box.json(["config", "set", ...pair]);
  expect(Bun.TOML.parse(configOf(box))).toEqual({ mode: "read-only", metrics: false, brief_tokens: 500 });
  expect([box.home, join(box.home, "config.toml")].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
  expect((await box.json(["status"])).mode).toBe("read-only");
  expect((await box.run(["config", "get", "brief_tokens"])).stdout).toBe("500\n");

  const env = { MOORLINE_BRIEF_TOKENS: "7" };
  expect(await box.json(["config", "get", "brief_tokens"], { env })).toMatchObject({ value: 7, source: "environment" });
  expect((await box.run(["config", "set", "brief_tokens", "9"], { env })).stderr).toContain("MOORLINE_BRIEF_TOKENS");
  expect(await box.json(["config", "unset", "mode"])).toMatchObject({ value: "trusted", source: "default" });
});

test("comments, line endings and projects' tables survive, and a bad value can be mended", async () => {
  const box = await sandbox();
  await box.json(["remember", "A note", "--project", "api v1.2"]);
  await box.json(["remember", "A note", "--project", "web.app"]);
  writeFiles(box.home, {
    "config.toml": '\ufeff# mine\r\nthreads = 0 # why\r\n\r\n[projects."api v1.2"]\r\nrecency_days = 3\r\n',
  });
  expect(await box.run(["config", "get", "threads"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("1 to 64"),
  });
  await box.json(["config", "set", "threads", "2"]);
  expect(configOf(box)).toBe('\ufeff# mine\r\nthreads = 2 # why\r\n\r\n[projects."api v1.2"]\r\nrecency_days = 3\r\n');
  await box.json(["config", "set", "tag_patterns", 'db = "pg"|\\bsql']);
  await box.json(["config", "set", "recency_days", "5", "--project", "web.app"]);
  await box.json(["config", "set", "recency_days", "4", "--project", "api v1.2"]);
  expect(configOf(box)).toStartWith("\ufeff# mine\r\nthreads = 2 # why\r\n");
  expect(Bun.TOML.parse(configOf(box).slice(1))).toEqual({
    threads: 2,
    tag_patterns: 'db = "pg"|\\bsql',
    projects: { "api v1.2": { recency_days: 4 }, "web.app": { recency_days: 5 } },
  });
  expect((await box.run(["config", "set", "recency_days", "5", "--project", "wbe"])).stderr).toContain("No project");
});

test.each([
  [["brief_token", "1"], "brief_tokens"],
  [["constructor", "1"], "not a setting"],
  [["threads", "many"], "1 to 64"],
  [["model", "gpt"], "all-MiniLM-L6-v2"],
  [["ranking_off", "luck"], "no stage"],
  [["tag_patterns", "a = ("], "regular expression"],
  [["mode", "trusted", "--project", "api"], "every project"],
])("config set %j is refused and writes nothing", async (args, cause) => {
  const box = await sandbox();
  expect(await box.run(["config", "set", ...args])).toEqual({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining(cause),
  });
  expect(existsSync(box.home)).toBe(false);
});

test.each([
  "https://me:hunter2@git.example/m.git",
  "https://hunter2@git.example/m.git",
  "ssh://me:a@b/hunter2@git.example/m.git",
  "https://git.example/m.git?auth=hunter2",
])("the credential in %s is kept, and never printed", async (address) => {
  const box = await sandbox({ env: { HF_ENDPOINT: address } });
  writeFiles(box.home, { "config.toml": 'stray_password = "hunter2"\n' });
  const calls = [
    ["set", "sync_remote", address],
    ["get", "sync_remote"],
    ["list"],
    ["list", "--json"],
    ["set", `hub=${address}`, "x"],
  ];
  const runs = [];
  for (const args of calls) runs.push(await box.run(["config", ...args]));
  expect(JSON.stringify(runs)).not.toContain("hunter2");
  expect(runs[1].stdout).toContain("git.example/m.git");
  expect(configOf(box)).toContain(address);
});
