import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { spooled } from "../../src/knowledge/sessions/spool.ts";
import { type Sandbox, sandbox } from "../support/sandbox.ts";
import { agent, PATIENT, settle } from "./agent.ts";

const LONG = `The webhook retries use an exponential backoff. ${"Each attempt is logged with its delay. ".repeat(6)}`;
const PROMPT = "how does the backoff of webhook retries work?";

async function inUse(model = false) {
  const box = await sandbox({ env: PATIENT, model });
  box.commit({ "CLAUDE.md": "Never amend commits, the mirror rejects them.\n" });
  await box.json(["remember", "Never push to main", "--pin"]);
  await box.json(["remember", "We bill monthly", "--kind", "decision"]);
  await box.json(["remember", LONG]);
  const earlier = agent(box, "claude");
  await earlier.turn("never amend commits, the mirror rejects them");
  await earlier.end();
  return box;
}

const printed = async (box: Sandbox, ...flags: string[]) => (await box.run(["brief", ...flags])).stdout.trimEnd();

test.each([false, true])("brief prints what the hooks give (with a model: %p)", async (model) => {
  const box = await inUse(model);
  for (const client of ["claude", "codex"] as const) {
    const shown = [await printed(box, "--client", client), await printed(box, "--client", client, "--prompt", PROMPT)];
    const talk = agent(box, client);
    // In this mode the hooks give the same, and leave no conversation for the next brief to mention.
    talk.env.MOORLINE_MODE = "read-only";
    const start = await talk.start();
    const prompt = await talk.prompt(PROMPT);
    expect(shown).toEqual([start, `${start}\n${prompt}`]);
    expect(prompt).toContain("exponential backoff");
    expect(start.includes("learnt: never amend")).toBe(client === "codex");
  }
});

test("brief records nothing, not even the invitation that follows a rebuke", async () => {
  const box = await inUse();
  await settle(box);
  const tables = ["entries", "revisions", "conversations", "injections"];
  const state = async () => ({
    rows: tables.map((table) => box.sql(`SELECT * FROM ${table}`)),
    marks: await Array.fromAsync(new Bun.Glob("marks/*").scan(box.home)),
    spool: spooled(box.home),
  });
  const before = await state();
  for (const _ of [1, 2])
    expect(await printed(box, "--prompt", "never do that again, zebra")).toContain("save the rule");
  expect(await state()).toEqual(before);
  expect(await box.filesHolding("zebra")).toEqual([]);
});

test("--explain says why each line was given or left out", async () => {
  const box = await inUse();
  const { client, start, prompt } = await box.json(["brief", "--explain", "--prompt", PROMPT]);
  const why = (lines, words: string) => lines.find(({ text }) => text.includes(words))?.reason;
  expect(client).toBe("claude");
  expect(why(start.lines, "push to main")).toBe("it is pinned");
  expect(start.lines.filter(({ reason }) => !reason)).toEqual([]);
  expect(why(start.left_out, "amend")).toContain("instruction files say it");
  expect(why(start.left_out, "webhook")).toContain("over 220 characters");
  expect(why(prompt.lines, "backoff")).toMatch(/^relevance 0\.\d+, where prompt_threshold asks for 0.5/);

  const strict = { env: { MOORLINE_PROMPT_THRESHOLD: "1", MOORLINE_BRIEF_TOKENS: "35" } };
  const { stdout } = await box.run(["brief", "--explain", "--prompt", PROMPT], strict);
  expect(stdout).toMatch(/Left out at the start[\s\S]*We bill monthly\n +no room was left in brief_tokens \(35\)/);
  expect(stdout).toMatch(/Left out with the prompt[\s\S]*webhook.*\n +relevance .* asks for 1/);
});

test("an empty brief says why it is empty", async () => {
  const box = await sandbox();
  expect(await box.run(["brief"])).toMatchObject({ code: 0, stderr: expect.stringContaining("The brief is empty") });
  expect(existsSync(join(box.home, "spool"))).toBe(false);
  await box.json(["remember", "Staging resets nightly"]);
  const off = await box.run(["brief"], { env: { MOORLINE_DISABLE: "1" } });
  expect([off.stdout.trim(), off.stderr]).toEqual(["", expect.stringContaining("hooks are off")]);
  expect((await box.run(["brief"], { env: { MOORLINE_MODE: "restricted" } })).code).toBe(1);
  await box.json(["pause"]);
  expect(await box.json(["brief"])).toMatchObject({ off: expect.stringContaining("paused"), start: { text: "" } });
});
