// These mount file systems, so disk.test.ts runs them in a namespace of their own.
import { expect, onTestFinished, test } from "bun:test";
import { mkdirSync, readdirSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { $ } from "bun";
import { agent, PATIENT, said, settle } from "../hooks/agent.ts";
import { eventually, sandbox } from "../support/sandbox.ts";
import { writeFiles } from "../support/temp.ts";
import { chance, times } from "./chance.ts";
import { assertSound } from "./soundness.ts";

const NOTE = "Invoices are kept in PostgreSQL because billing needs transactions.";
const QUESTION = "why are invoices kept in PostgreSQL?";
const FULL = /is full|disk's space/;

async function mount(path: string, ...options: string[]) {
  await $`mount ${options} ${path}`;
  const unmount = () => $`umount --lazy ${path}`.quiet().nothrow();
  onTestFinished(async () => void (await unmount()));
  return unmount;
}

test("on a full disk nothing is falsely saved and reads go on; with room again, everything catches up", async () => {
  const box = await sandbox({ env: PATIENT });
  const random = chance("disk");
  mkdirSync(box.home);
  await mount(box.home, "-t", "tmpfs", "-o", "size=24m,mode=700", "tmpfs");
  const ballast = (leaving: number) => {
    const { bavail, bsize } = statfsSync(box.home);
    writeFileSync(join(box.home, "ballast"), Buffer.alloc(Math.max(bavail * bsize - leaving, 0)), { flag: "a" });
  };
  const { call } = await box.mcp();
  await call("remember", { text: NOTE });
  const claude = agent(box, "claude");
  await claude.turn("Ship on Fridays.");

  // There is room to queue a turn, but not to store it.
  ballast(400_000);
  const reply = random.words(30_000);
  for (const n of times(8, String)) claude.now().user(`Step ${n}`).assistant(`${n} ${reply}`);
  await claude.fire("Stop");
  await eventually(() => box.sql("SELECT 1 FROM jobs WHERE kind = 'capture' AND error LIKE '%full%'").length);
  expect(await box.run(["status", "--wait"])).toMatchObject({ code: 1, stderr: expect.stringMatching(FULL) });

  const [saved, refused] = [[NOTE], [] as string[]];
  for (let n = 0; refused.length < 3; n++) {
    const text = `note${n} ${random.words(3000)}`;
    const answer = await call("remember", { text });
    expect(answer.text).toMatch(answer.isError ? FULL : /^Saved/);
    (answer.isError ? refused : saved).push(text);
    ballast(0);
  }
  const long = random.words(30_000);
  writeFiles(box.cwd, { "notes.jsonl": JSON.stringify({ text: long }), "words.txt": long.replaceAll("e ", "e\n") });
  for (const args of [["remember", "-"], ["import", "notes.jsonl"], ["index"], ["backup"], ["backup", "--rotate"]]) {
    const run = await box.run(args, { stdin: long });
    expect({ args, ...run }).toMatchObject({ code: 1, stderr: expect.stringMatching(/full|space/) });
  }
  expect(await box.found("invoices")).toEqual([NOTE]);
  expect((await call("search", { query: "invoices" })).text).toContain(NOTE);
  const stdin = JSON.stringify({
    session_id: "s",
    cwd: box.cwd,
    hook_event_name: "UserPromptSubmit",
    prompt: QUESTION,
  });
  expect(await box.run(["hook", "--client", "codex"], { stdin })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(NOTE),
  });
  expect((await box.run(["doctor"])).stdout).toMatch(/WARN +store .*disk is nearly full/);
  expect(await box.run(["config", "set", "threads", "2"])).toMatchObject({ code: 1 });

  rmSync(join(box.home, "ballast"));
  expect((await call("remember", { text: refused[0] })).text).toStartWith("Saved");
  await settle(box);
  assertSound(box, [...saved, refused[0]]);
  expect(said(box)).toHaveLength(2 + 16);
  expect(box.sql("SELECT text FROM entries").flat()).not.toContain(refused[1]);
  expect(readdirSync(join(box.home, "backups"))).toEqual([]);
  await box.json(["worker", "--stop"]);
});

test("with a read-only home, agents recall and are refused saves, until it can be written again", async () => {
  const box = await sandbox({ env: PATIENT });
  await box.json(["remember", NOTE, "--kind", "decision"]);
  const unmount = await mount(box.home, "--bind", "-o", "ro", box.home);
  const { call } = await box.mcp();

  expect((await call("search", { query: "invoices" })).text).toContain(NOTE);
  expect(await call("remember", { text: "later" })).toMatchObject({
    isError: true,
    text: expect.stringContaining("cannot be written"),
  });
  for (const hook_event_name of ["SessionStart", "UserPromptSubmit", "Stop"]) {
    const stdin = JSON.stringify({ session_id: "s", cwd: box.cwd, hook_event_name, prompt: QUESTION });
    const { code, stdout } = await box.run(["hook", "--client", "claude"], { stdin });
    expect([code, stdout.includes(NOTE)]).toEqual([0, hook_event_name !== "Stop"]);
  }
  expect(await box.run(["repair", "--yes"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("cannot be written"),
  });

  await unmount();
  expect((await call("remember", { text: "later" })).text).toStartWith("Saved");
  assertSound(box, [NOTE, "later"]);
});
