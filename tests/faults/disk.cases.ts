// These mount file systems, so disk.test.ts runs them in a namespace of their own.
import { describe, expect, onTestFinished, test } from "bun:test";
import { mkdirSync, readdirSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { $ } from "bun";
import { stopWorker } from "../../src/store/ipc/client.ts";
import { agent, PATIENT, said, settle } from "../hooks/agent.ts";
import { eventually, type Sandbox, sandbox } from "../support/sandbox.ts";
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

/** A user with one note, whose home is a file system of its own. */
async function onSmallDisk(env = {}) {
  const box = await sandbox({ env: { ...PATIENT, ...env } });
  const ballast = join(box.home, "ballast");
  mkdirSync(box.home);
  await $`mount -t tmpfs -o size=24m,mode=700 tmpfs ${box.home}`;
  onTestFinished(async () => {
    await stopWorker(box.home);
    await $`umount --lazy ${box.home}`;
  });
  await box.json(["remember", NOTE]);
  const fill = (leaving: number) => {
    const { bavail, bsize } = statfsSync(box.home);
    writeFileSync(ballast, Buffer.alloc(Math.max(bavail * bsize - leaving, 0)), { flag: "a" });
  };
  return { box, fill, free: () => rmSync(ballast) };
}

test("on a full disk nothing is falsely saved and reads go on; with room again, everything catches up", async () => {
  const { box, fill: ballast, free } = await onSmallDisk();
  const random = chance("disk");
  const { call } = await box.mcp();
  const claude = agent(box, "claude");
  await claude.turn("Ship on Fridays.");

  // There is room to queue a turn, but not to store it.
  ballast(400_000);
  const reply = random.words(30_000);
  for (const n of times(8, String)) claude.now().user(`Step ${n}`).assistant(`${n} ${reply}`);
  await claude.fire("Stop");
  await eventually(() => box.sql("SELECT 1 FROM jobs WHERE kind = 'capture' AND error LIKE '%full%'").length);
  expect(await box.run(["status", "--wait"])).toMatchObject({ code: 1, stderr: expect.stringMatching(FULL) });

  const saved = [NOTE];
  const refused = [] as string[];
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
  expect(await box.found("PostgreSQL")).toEqual([NOTE]);
  expect((await call("search", { query: "PostgreSQL" })).text).toContain(NOTE);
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

  free();
  expect((await call("remember", { text: refused[0] })).text).toStartWith("Saved");
  await settle(box);
  assertSound(box, [...saved, refused[0]]);
  expect(said(box)).toHaveLength(2 + 16);
  expect(box.sql("SELECT text FROM entries").flat()).not.toContain(refused[1]);
  expect(readdirSync(join(box.home, "backups"))).toEqual([]);
  await box.json(["worker", "--stop"]);
});

describe("a turn that met a full disk is reported, and read unasked once there is room", () => {
  const recording = async (box: Sandbox) =>
    JSON.parse((await box.run(["doctor", "--json"])).stdout).checks.find(({ name }) => name === "recording");
  /** On a full disk a hook also complains on stderr. */
  const fire = (box: Sandbox, { transcript }: ReturnType<typeof agent>, event: string, env = {}) => {
    const file = transcript.save(box.userHome);
    const payload = { session_id: transcript.id, transcript_path: file, cwd: box.cwd, hook_event_name: event };
    return box.run(["hook", "--client", transcript.client], { stdin: JSON.stringify(payload), env });
  };

  test("in the hook, also by a worker that would be idle, and never one that was switched off", async () => {
    const { box, fill, free } = await onSmallDisk({ MOORLINE_IDLE_SECONDS: "1" });
    const claude = agent(box, "claude");
    const codex = agent(box, "codex");
    const off = agent(box, "claude");
    fill(0);
    for (const talk of [claude, codex, off]) {
      talk.now().user(talk === off ? "Off the record." : `Asked of ${talk.transcript.client}.`);
      await fire(box, talk, "Stop", talk === off ? { MOORLINE_DISABLE: "1" } : {});
    }
    await Bun.sleep(3000);
    expect(await recording(box)).toMatchObject({ level: "FAIL", detail: expect.stringContaining("disk is full") });

    free();
    await eventually(() => said(box).length === 2);
    await box.json(["import", "--from", "claude", "--wait"]);
    expect(said(box).sort()).toEqual(["user: Asked of claude.", "user: Asked of codex."]);
    expect([await recording(box), readdirSync(join(box.home, "spool"))]).toEqual([undefined, []]);
  });

  test.each([30_000, 80_000, 200_000])("in the job, with %d bytes left, also after a restart", async (leaving) => {
    const { box, fill, free } = await onSmallDisk();
    const claude = agent(box, "claude");
    const log = chance("job").words(40_000);
    claude.now().user("Print the log.").assistant(log);
    await box.json(["worker", "--stop"]);
    fill(leaving);
    await fire(box, claude, "Stop");
    await eventually(async () => (await box.json(["status"])).worker);
    // Long enough for a job to use up its attempts.
    await Bun.sleep(leaving === 80_000 ? 7000 : 500);
    expect(await recording(box)).toMatchObject({ level: "FAIL" });

    await box.json(["worker", "--stop"]);
    free();
    expect(await recording(box)).toMatchObject({ level: "WARN" });
    await box.json(["list"]);
    await eventually(() => said(box).length > 0);
    // A reply this long is kept in parts.
    expect(said(box).join("").replaceAll("assistant: ", "")).toBe(`user: Print the log.${log}`);
  });

  test.each([0, 300_000])("in a backfill, with %d bytes left", async (leaving) => {
    const { box, fill, free } = await onSmallDisk();
    for (const n of times(4, String)) {
      agent(box, "codex").transcript.user(`Step ${n}`).assistant(chance(n).words(20_000)).save(box.userHome);
    }
    fill(leaving);
    expect(await box.run(["import", "--from", "codex"])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("read by itself"),
    });
    expect(await recording(box)).toMatchObject({ level: "FAIL" });

    free();
    await eventually(() => said(box).length === 8);
  });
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
