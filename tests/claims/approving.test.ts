import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { runOnTerminal } from "../support/approving.ts";
import { sandbox } from "../support/sandbox.ts";
import { writeFiles } from "../support/temp.ts";

const COMMAND = "touch ../ran";

async function project(env = {}) {
  const box = await sandbox({ env });
  box.commit({ "a.txt": "text" });
  await box.json(["remember", "It holds", "--verify", COMMAND]);
  return { ...box, hasRun: () => existsSync(join(box.root, "ran")) };
}

const listing = (folder: string) => `[approvals]\n"${folder}" = ["${COMMAND}"]\n`;

test("without a terminal nothing approves a command, and no refusal names a way round", async () => {
  const box = await project({ CI: "true", MOORLINE_APPROVALS: COMMAND, MOORLINE_CHECK_RUNS_COMMANDS: "true" });
  const attempts = [
    ["approve", COMMAND],
    ["approve", COMMAND, "--yes"],
    ["approve", COMMAND, "-y", "--global"],
    ["verify"],
    ["check"],
  ];
  for (const args of attempts) {
    const { code, stdout, stderr } = await box.run(args, { stdin: "y\n" });
    if (args[0] === "approve") expect(code).toBe(2);
    expect(stdout + stderr).not.toMatch(/--yes|config|approvals/);
  }
  expect((await box.run(["config", "set", "approvals", COMMAND])).code).toBe(2);
  await box.run(["verify"]);
  expect(box.hasRun()).toBe(false);
});

test.each(["CODEX_THREAD_ID", "CLAUDE_CODE_SESSION_ID", "GEMINI_CLI"])(
  "a terminal with %s set is an agent's",
  async (name) => {
    const box = await project();
    expect((await runOnTerminal(box, ["approve", COMMAND, "--yes"], { [name]: "1" })).code).toBe(2);
    expect((await runOnTerminal(box, ["verify"], { [name]: "1" })).code).toBe(1);
    expect(box.hasRun()).toBe(false);
  },
);

test("the user's config approves exact commands for exact folders", async () => {
  const box = await project();
  writeFiles(box.home, { "config.toml": listing(box.root) });
  expect((await box.run(["verify"])).code).toBe(1);
  writeFiles(box.home, { "config.toml": listing(box.cwd) });
  expect(await box.run(["verify"])).toMatchObject({ code: 0, stderr: "" });
  expect(box.hasRun()).toBe(true);
  expect((await box.run(["approve", COMMAND, "--yes"])).code).toBe(0);
  expect((await box.run(["revoke", COMMAND])).stderr).toContain("still approved");
  writeFiles(box.home, { "config.toml": "" });
  expect((await box.run(["verify"])).code).toBe(1);
});

test("a config that the repository holds approves nothing, even as MOORLINE_HOME", async () => {
  const box = await project();
  box.commit({ ".moorline/config.toml": listing(box.cwd), "ci/config.toml": listing(box.cwd) });
  const env = { MOORLINE_HOME: "ci" };
  await box.json(["remember", "It holds", "--verify", COMMAND], { env });
  for (const options of [{}, { env }]) expect((await box.run(["verify"], options)).stdout).toContain("1 unapproved");
  expect(box.hasRun()).toBe(false);
});
