import { describe, expect, test } from "bun:test";
import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { sandbox } from "../support/sandbox.ts";
import { agent, agentOf, CLIENTS, PATIENT, settle } from "./agent.ts";

const NOTE = "Invoices are kept in PostgreSQL because billing needs transactions.";
const QUESTION = "why are invoices kept in PostgreSQL?";

const newUser = (env = {}) => sandbox({ env: { ...PATIENT, ...env } });

test("an entry is given once until the next compaction, and `sessions show` lists it", async () => {
  const user = await newUser();
  await user.json(["remember", NOTE]);
  const claude = agent(user, "claude");
  expect(await claude.prompt("ok")).toBe("");
  expect(await claude.prompt(`<private>${QUESTION}</private>`)).toBe("");
  expect(await claude.prompt(QUESTION)).toContain(NOTE);
  expect(await claude.prompt(QUESTION)).toBe("");
  expect(await agent(user, "codex").prompt(QUESTION)).toContain(NOTE);
  await claude.start("compact");
  expect(await claude.prompt(QUESTION)).toContain(NOTE);

  await settle(user);
  const once = { event: "UserPromptSubmit", entries: [{ text: NOTE }] };
  expect((await user.json(["sessions", "show", claude.id.slice(0, 8)])).injected).toMatchObject([once, once]);
});

test.each(CLIENTS)("%s is not told what is still in its context, nor is its fork", async (client) => {
  const user = await newUser({ MOORLINE_BRIEF_TOKENS: "0" });
  const first = agent(user, client);
  await first.turn(NOTE);
  const fork = agentOf(user, first.transcript.fork());
  await fork.start("fork");
  await fork.turn("Carry on.");
  expect(await fork.prompt(QUESTION)).toBe("");
  expect(await first.prompt(QUESTION)).toBe("");
  await first.start("compact");
  expect(await first.prompt(QUESTION)).toContain(`user: ${NOTE}`);
});

describe("notices", () => {
  test("are off by default", async () => {
    const codex = agent(await newUser(), "codex");
    codex.now().user("Go.").assistant("Full.", 250_000);
    await codex.stop();
    expect(await codex.prompt("continue")).toBe("");
  });

  test("come once at 60% and once at 80% of the window, and again after compaction", async () => {
    const user = await newUser({ MOORLINE_CONTEXT_WARNINGS: "1", MOORLINE_BRIEF_TOKENS: "0" });
    await settle(user);
    const codex = agent(user, "codex");
    const at = (share: number) => {
      codex.now().assistant("Working.", Math.round(258_400 * share));
      return codex.prompt("continue");
    };
    expect(await at(0.5)).toBe("");
    expect(await at(0.62)).toContain("62% full");
    expect(await at(0.7)).toBe("");
    expect(await at(0.85)).toContain("hand-off");
    expect(await at(0.9)).toBe("");
    await codex.start("compact");
    expect(await at(0.65)).toContain("65% full");
  });

  test("wait until Claude Code has stated its window", async () => {
    const user = await newUser({ MOORLINE_CONTEXT_WARNINGS: "1" });
    await settle(user);
    const claude = agent(user, "claude");
    claude.now().user("Go.").assistant("Working.", 130_000);
    expect(await claude.prompt("continue")).toBe("");
    await claude.fire("Stop", { context_window: { context_window_size: 200_000 } });
    expect(await claude.prompt("continue")).toContain("65% full");
  });

  test("tell of a gap only if it is long enough", async () => {
    const claude = agent(await newUser({ MOORLINE_GAP_NOTE_MINUTES: "60" }), "claude");
    await claude.turn("Go.");
    expect(await claude.prompt("continue")).toBe("");
    claude.env.MOORLINE_GAP_NOTE_MINUTES = "0.00001";
    expect(await claude.prompt("continue")).toContain("after the last turn");
  });
});

test.each(CLIENTS)("%s is shown a file's gotcha as it edits that file, once and with its verdict", async (client) => {
  const user = await newUser();
  user.commit({ "src/tax.ts": "export const RATE = 0.2;\n", "src/old.ts": "", "src/other.ts": "" });
  await user.json(["remember", "src/tax.ts must round before src/old.ts sums.", "--kind", "gotcha"]);
  await user.json(["remember", "src/tax.ts was added in spring."]);
  rmSync(join(user.cwd, "src/old.ts"));
  const cwd = join(user.root, "link");
  symlinkSync(user.cwd, cwd);
  const editor = agent(user, client, { cwd });
  const edit = (path: string) =>
    editor.fire(
      "PreToolUse",
      client === "claude"
        ? { tool_name: "Edit", tool_input: { file_path: join(cwd, path) } }
        : { tool_name: "apply_patch", tool_input: { command: `*** Begin Patch\n*** Update File: ${path}\n@@\n` } },
    );
  expect(await edit("src/other.ts")).toBe("");
  expect(await edit("src/new/file.ts")).toBe("");
  const shown = await edit("src/tax.ts");
  expect(shown).toMatch(/gotcha \((CONTRADICTED|STALE|unchecked): .*old\.ts.*must round/);
  expect(shown).not.toContain("spring");
  expect(await edit("src/tax.ts")).toBe("");
});
