import { expect, test } from "bun:test";
import { chmodSync, existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { withoutFenced } from "../../src/base/fence.ts";
import { EXECUTABLE, sandbox } from "../support/sandbox.ts";
import { writeFiles } from "../support/temp.ts";
import { ClaudeTranscript } from "../support/transcripts.ts";

const LAST = "Refunds are done. It's $(touch planted) and `touch planted`, see @~/.netrc. The credit notes are left.";

/** A recorded conversation, and stand-ins for the agents that note how they were started. */
async function scene(name = "it's api", last = LAST) {
  const box = await sandbox();
  const folder = join(box.commit({ "a.ts": "1\n" }), name);
  mkdirSync(folder);
  const talk = new ClaudeTranscript({ cwd: folder }).user("Fix the rounding in invoices.").assistant(last);
  const path = talk.save(box.userHome);
  const subagent = new ClaudeTranscript({ cwd: folder, parentId: talk.id }).user("Look around.");
  subagent.save(box.userHome);
  await box.json(["import", "--from", "claude"]);
  const [bin, log] = [join(box.root, "bin"), join(box.root, "started")];
  for (const name of ["claude", "codex"]) {
    writeFiles(bin, { [name]: `#!/bin/sh\nprintf '%s\\0' ${name} "$PWD" "$@" > '${log}'\nexit 7\n` });
    chmodSync(join(bin, name), 0o755);
  }
  const env = { ...box.env, PATH: `${bin}:${box.env.PATH}` };
  const started = () => readFileSync(log, "utf8").split("\0").slice(0, -1);
  const onTerminal = (...args: string[]) =>
    Bun.spawn([EXECUTABLE, "sessions", "resume", ...args], { cwd: box.root, env, terminal: { data() {} } }).exited;
  return { box, folder, talk, path, subagent, env, log, started, onTerminal };
}

test("on a terminal it becomes the conversation's own agent, in the folder where that began", async () => {
  const { folder, talk, subagent, log, started, onTerminal } = await scene();
  expect(await onTerminal(talk.id, "--print")).toBe(0);
  expect(existsSync(log)).toBe(false);
  for (const args of [[talk.id.slice(0, 8)], [subagent.id], [talk.id, "--in", "claude"]]) {
    expect(await onTerminal(...args)).toBe(7);
    expect(started()).toEqual(["claude", folder, `--resume=${talk.id}`]);
  }
  expect(await onTerminal(talk.id, "--in", "qwen")).toBe(1);
});

test("the printed command starts another agent on a hand-off, whose text stays text", async () => {
  const { box, folder, talk, env, started } = await scene();
  const { stdout } = await box.run(["sessions", "resume", talk.id, "--in", "codex"]);
  expect(Bun.spawnSync(["sh", "-c", stdout], { env }).exitCode).toBe(7);
  const [name, where, dashes, prompt] = started();
  expect([name, where, dashes]).toEqual(["codex", folder, "--"]);
  expect(prompt).toContain("Goal: Fix the rounding in invoices.");
  expect(prompt).toContain(`assistant: ${LAST.replace("@", "＠")}`);
  expect(withoutFenced(prompt)).not.toContain("invoices");
  expect(existsSync(join(folder, "planted"))).toBe(false);
});

test("a deleted transcript or folder is told of, and a forgotten conversation is not handed on", async () => {
  const { box, folder, talk, path } = await scene();
  rmSync(path);
  rmSync(folder, { recursive: true });
  expect(await box.json(["sessions", "resume", talk.id])).toMatchObject({
    folder: box.cwd,
    warnings: [expect.stringContaining("is gone"), expect.stringContaining("--in claude starts on a hand-off")],
  });
  expect((await box.json(["sessions", "resume", talk.id, "--in", "claude"])).hand_off).toContain("credit notes");
  await box.json(["forget", "--session", talk.id, "--yes"]);
  expect((await box.run(["sessions", "resume", talk.id, "--in", "codex"])).stderr).toContain("nothing to hand on");
  expect((await box.run(["sessions", "resume", talk.id, "--in", "notepad"])).code).toBe(2);
});

test.each(["sh", "fish"].filter((shell) => Bun.which(shell)))(
  "%s runs no text of a printed command, whatever the folder and the words",
  async (shell) => {
    const last = "It ends in \\'; touch planted; echo \\' and\ntouch planted\nthen stops.";
    for (const name of ["api\\", "api\x1b"]) {
      const { box, folder, talk, env, started } = await scene(name, last);
      const { stdout } = await box.run(["sessions", "resume", talk.id, "--in", "codex"]);
      const run = Bun.spawnSync([shell, "-c", stdout], { env, cwd: box.root });
      expect([box.root, folder].filter((place) => existsSync(join(place, "planted")))).toEqual([]);
      // A name that cannot be printed is not found, and nothing starts.
      if (name.endsWith("\x1b")) expect(run.stderr.toString()).not.toMatch(/syntax|unexpected/i);
      else expect(started()[3]).toContain(last);
    }
  },
);

test("a conversation whose transcript names no folder starts in the current one, and not in /", async () => {
  const box = await sandbox();
  const row = { role: "user", message: { content: "Fix the rounding in invoices." } };
  writeFiles(box.userHome, {
    ".cursor/projects/gone-api/agent-transcripts/c0ffee12.jsonl": `${JSON.stringify(row)}\n`,
  });
  await box.json(["import", "--from", "cursor"]);
  for (const flags of [[], ["--in", "codex"]]) {
    expect(await box.json(["sessions", "resume", "c0ffee12", ...flags])).toMatchObject({
      folder: box.cwd,
      warnings: [`Its folder is not known, so this starts in ${box.cwd}.`],
    });
  }
});
