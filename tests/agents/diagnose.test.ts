import { expect, test } from "bun:test";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { VERSION } from "../../src/base/self.ts";
import { machine, snapshot } from "./machine.ts";

function registered(script = `echo ${VERSION}`) {
  const user = machine();
  const program = join(user.home, "moorline");
  writeFileSync(program, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  user.setup("claude,codex,cursor", { program: [program] });
  return user;
}

const levels = (findings) => Object.fromEntries(findings.map(({ name, level }) => [name, level]));

test("a fresh setup is sound but for Codex's trust, and looking changes nothing", async () => {
  const user = registered();
  const before = snapshot(user.home);
  expect(levels(await user.doctor())).toEqual({
    "Claude Code": "OK",
    "Claude Code hooks": "OK",
    Codex: "OK",
    "Codex hooks": "WARN",
    Cursor: "OK",
    "Cursor hooks": "OK",
  });
  expect(snapshot(user.home)).toEqual(before);
});

test("an agent that is absent is information, and one that is not registered is a warning with its fix", async () => {
  expect(await machine({ ".codex/config.toml": "" }).doctor()).toMatchObject([
    { name: "Claude Code", level: "INFO" },
    { name: "Codex", level: "WARN", fix: "Run `moorline setup --client codex`." },
  ]);
});

test.each([
  ["echo 0.0.1", "WARN", `version 0.0.1; this is ${VERSION}`],
  ["exit 3", "FAIL", "does not run"],
])("an executable that does `%s` is a %s", async (script, level, detail) => {
  expect((await registered(script).doctor())[0]).toMatchObject({ level, detail: expect.stringContaining(detail) });
});

test("a missing executable and a broken config fail", async () => {
  const user = registered();
  rmSync(join(user.home, "moorline"));
  user.write({ ".cursor/mcp.json": "{" });
  expect(levels(await user.doctor())).toMatchObject({ "Claude Code": "FAIL", Cursor: "FAIL" });
});

test("lost hooks and a lost allow rule are warnings", async () => {
  const user = registered();
  user.write({ ".claude/settings.json": "{}" });
  expect(levels(await user.doctor())).toMatchObject({ "Claude Code hooks": "WARN", "Claude Code permissions": "WARN" });
});

test("an entry that would make Codex ask before `forget` is out of date", async () => {
  const user = registered();
  user.write({ ".codex/config.toml": user.read(".codex/config.toml").replace(/^default_tools.*\n/m, "") });
  expect(await user.doctor()).toContainEqual({
    name: "Codex server",
    level: "WARN",
    detail: "out of date: it lacks default_tools_approval_mode",
    fix: "Run `moorline setup --client codex`.",
  });
});
