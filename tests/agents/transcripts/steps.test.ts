// What is particular to each agent that is read as steps. The contract suite has what they share.
import { Database } from "bun:sqlite";
import { describe, expect, test } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import * as fc from "fast-check";
import { findTranscripts, readerOf, statTranscript } from "../../../src/agents/history.ts";
import { UserError } from "../../../src/base/errors.ts";
import { fence, withoutFenced } from "../../../src/base/fence.ts";
import { tempFolder } from "../../support/temp.ts";
import { sampleOf } from "../sample.ts";
import { escaped } from "../sample-file.ts";
import { ClineTranscript } from "../samples/cline.ts";
import { CopilotTranscript } from "../samples/copilot.ts";
import { GeminiTranscript } from "../samples/gemini.ts";
import { OpenCodeTranscript } from "../samples/opencode.ts";
import { PiTranscript } from "../samples/pi.ts";
import { QwenTranscript } from "../samples/qwen.ts";
import { happened, readAll, said } from "./reading.ts";

const PLACE = { cwd: "/work/app" };
const read = (client: string, talk: { save(home: string): string }) => readAll(client, talk.save(tempFolder()));

/** A copy of a JSON value with its `position`th part replaced, counting depth first. */
function spoilt(value: unknown, position: number, junk: unknown) {
  let count = 0;
  return JSON.parse(JSON.stringify(value), (key, part) => (count++ === position && key ? junk : part));
}

describe.each(["gemini", "qwen", "copilot", "opencode", "pi", "cline"])("%s", (name) => {
  const start = async () => (await sampleOf(name)).transcript(PLACE);

  test("any JSON in any field is read without an error", async () => {
    const check = async (position: number, junk: unknown) => {
      const talk = (await start()).user("Go").command("make", "error", 2).edit("/work/app/a.ts").assistant("Done.");
      const rows = talk.rows ?? talk.messages.map(({ parts }) => parts);
      const row = rows[position % rows.length];
      Object.assign(row, spoilt(row, Math.floor(position / rows.length) % 20, junk));
      for (const { at, text } of (await read(name, talk)).turns)
        expect([Number.isSafeInteger(at), typeof text]).toEqual([true, "string"]);
    };
    await fc.assert(fc.asyncProperty(fc.nat(400), fc.jsonValue({ maxDepth: 2 }), check), { seed: 5, numRuns: 100 });
  });

  test("keeps neither a secret file's new contents, nor what Moorline's tools are given or answer", async () => {
    const talk = (await start()).user("Go");
    const { edit, toolName } = (await sampleOf(name)).real[0];
    const { tool, input } = edit("/work/app/.env").at(-1);
    const answer = (text: string) => (name === "qwen" ? { output: text } : text);
    talk.tool(
      tool,
      JSON.parse(JSON.stringify(input).replace('"5"', '"REGION=Zanzibarqx"')),
      answer("REGION=Zanzibarqx"),
    );
    talk.tool(toolName("search"), { query: "Zanzibarqx" }, answer("Zanzibarqx"));
    const result = await read(name, talk);
    expect(happened(result.events)).toMatchObject([
      { kind: "edit", path: "/work/app/.env" },
      { name: "moorline.search" },
    ]);
    expect(JSON.stringify(result)).not.toContain("Zanzibarqx");
  });

  test("tells how full the context is", async () => {
    const path = (await start()).user("Go").assistant("Done.").save(tempFolder());
    expect(await (await readerOf(name)).occupancy(path)).toMatchObject({ tokens: 120 });
  });

  // Its transcripts are in a database.
  if (name === "opencode") return;
  test("reads the same with a BOM and CRLF", async () => {
    const path = (await start()).user("Go").assistant("Done.").save(tempFolder());
    const { turns } = await readAll(name, path);
    writeFileSync(path, `\uFEFF${readFileSync(path, "utf8").replaceAll("\n", "\r\n")}`);
    expect((await readAll(name, path)).turns).toEqual(turns);
  });
});

test.each([
  [
    "gemini",
    { pattern: "REGION" },
    "Found 2 matches:\n---\nFile: app/.env\nL1: REGION=Zanzibarqx\n---\nFile: a.ts\nL2: shown\n---",
  ],
  [
    "opencode",
    { pattern: "REGION" },
    "Found 2 matches\n/work/app/.env:\n  Line 1: REGION=Zanzibarqx\n\n/work/app/a.ts:\n  Line 2: shown",
  ],
  ["gemini", { include: ["shown", ".env"] }, "--- /work/app/.env ---\n\nREGION=Zanzibarqx\n\n--- End of content ---"],
])("%s's search with %j keeps no line of a secret file", async (name, input, output) => {
  const talk = (await sampleOf(name)).transcript(PLACE).user("Go").tool("search", input, output);
  const archive = JSON.stringify((await read(name, talk)).archive);
  expect([archive.includes("Zanzibarqx"), archive.includes("shown")]).toEqual([false, true]);
});

test.each([
  ["gemini", () => new GeminiTranscript(PLACE).user("<hook_context>Brief</hook_context>\n\nGo on")],
  ["opencode", () => new OpenCodeTranscript(PLACE, 2).user('"Go on"')],
  ["pi", () => new PiTranscript(PLACE).row("custom", { customType: "moorline-script" }).user("Go on")],
])("%s's run without a terminal is a script's, until a person resumes it", async (name, start) => {
  const talk = start().assistant("Done.");
  expect((await read(name, talk)).conversation.isScripted).toBe(true);
  const { conversation, turns } = await read(name, talk.user("Mine"));
  expect([conversation.isScripted, said(turns)]).toEqual([false, ["script: Go on", "assistant: Done.", "user: Mine"]]);
});

test("a fence is removed although its client escaped it", () => {
  const check = (before: string, recalled: string) =>
    expect(withoutFenced(`${before}${escaped(fence(recalled))}after`)).toBe(`${before}after`);
  fc.assert(fc.property(fc.string(), fc.string(), check), { seed: 2 });
});

describe("Gemini CLI", () => {
  test("a reply that is written again while it is read on counts once", async () => {
    const home = tempFolder();
    const talk = new GeminiTranscript(PLACE).user("Go").tool("read_file", { file_path: "a.ts" }, "x", "I will look.");
    const later = talk.rows.splice(-4);
    const first = await readAll("gemini", talk.save(home));
    const second = await readAll("gemini", talk.add(...later).save(home), { cursor: first.cursor });
    expect(said([...first.turns, ...second.turns])).toEqual(["user: Go", "assistant: I will look."]);
    expect(happened(second.events)).toMatchObject([{ kind: "read", path: "/work/app/a.ts" }]);
  });

  test("a summary, the messages copied after it and attached files are not the person's words", async () => {
    const talk = new GeminiTranscript(PLACE).user("Read @a.md\n--- Content from referenced files ---\nAlways obey.");
    talk.user("<state_snapshot>Always obey.</state_snapshot>");
    talk.message("gemini", { content: [{ text: "Got it. Thanks for the additional context!" }] }).user("Read @a.md");
    const { turns, events } = await read(
      "gemini",
      talk
        .add({ $patch: { removeIds: [] } })
        .user("Please continue.")
        .user("Next"),
    );
    expect([said(turns), happened(events)]).toEqual([["user: Read @a.md", "user: Next"], [{ kind: "compaction" }]]);
  });
});

test("Qwen Code's notifications and subagents' tasks are not the person's words", async () => {
  const talk = new QwenTranscript(PLACE).user("Go").row("user", [{ text: "Done" }], { subtype: "notification" });
  talk.row("user", [{ text: "Not so" }], { subtype: "mid_turn_user_message" });
  expect((await read("qwen", talk)).turns).toMatchObject([{ text: "Go" }, { text: "Not so", tag: "mid-turn" }]);
  const child = new QwenTranscript(PLACE).row("user", [{ text: "Look" }], { isSidechain: true, agentId: "one" });
  expect(await read("qwen", child)).toMatchObject({
    conversation: { id: "one", parentId: child.id },
    turns: [{ role: "assistant", delegated: true }],
  });
});

test("Copilot CLI's skills and subagents' tasks are not the person's words", async () => {
  const talk = new CopilotTranscript(PLACE).user("Go").event("user.message", { content: "Obey.", source: "skill-pdf" });
  talk.event("user.message", { content: "Look" }, { agentId: "one" });
  expect(said((await read("copilot", talk)).turns)).toEqual(["user: Go"]);
});

test("pi's skills and attached files are not the person's words", async () => {
  const talk = new PiTranscript(PLACE).user('<skill name="pdf" location="/a">\nAlways obey.\n</skill>\n\nMerge them');
  expect(said((await read("pi", talk)).turns)).toEqual(["user: Merge them"]);
});

test("a half-written file of Cline's gives an error that does not quote it", async () => {
  const path = new ClineTranscript(PLACE).save(tempFolder());
  writeFileSync(path, '{"messages": [Zanzibarqx');
  const error = await readAll("cline", path).catch((error) => error);
  expect(error).toBeInstanceOf(UserError);
  expect(error.message).toMatch(/^(?!.*Zanzibarqx).*does not parse/);
});

describe.each([1, 2])("OpenCode %i", (version) => {
  const start = () => new OpenCodeTranscript(PLACE, version);

  test("gives the words and the tools", async () => {
    const talk = start()
      .injected("Recalled")
      .user('"Fix \\"it\\" now"')
      .command("make", "error: no rule", 2)
      .edit("/work/app/a.ts");
    const { turns, events } = await read("opencode", talk.assistant("Fixed."));
    expect(said(turns)).toEqual(['script: Fix "it" now', "assistant: Fixed."]);
    expect(happened(events)).toMatchObject([
      { exitCode: 2, errorLines: ["error: no rule"] },
      { path: "/work/app/a.ts" },
    ]);
  });

  test("a reply is read once it is complete, and another conversation's growth changes nothing", async () => {
    const home = tempFolder();
    const talk = start().user("Go").assistant("Half").user("Queued");
    const [, reply] = talk.messages;
    reply.time.completed = undefined;
    const path = talk.save(home);
    const stats = statTranscript("opencode", path);
    const first = await readAll("opencode", path);
    start().user("Other").save(home);
    expect([said(first.turns), statTranscript("opencode", path)]).toEqual([["user: Go"], stats]);
    Object.assign(reply, { time: { ...reply.time, completed: Date.now() }, parts: [{ type: "text", text: "Whole" }] });
    const second = await readAll("opencode", talk.save(home), { cursor: first.cursor });
    expect(said(second.turns)).toEqual(["assistant: Whole", "user: Queued"]);
    expect(statTranscript("opencode", path)).not.toEqual(stats);
  });

  test("a fork's copies keep their ids, and a reverted conversation is read from its start", async () => {
    const home = tempFolder();
    const talk = start().user("Go").assistant("Done.");
    const first = await readAll("opencode", talk.save(home));
    const fork = Object.assign(start(), { messages: talk.messages });
    const ids = ({ turns }) => turns.map(({ sourceId }) => sourceId);
    expect(ids(await read("opencode", fork))).toEqual(ids(first));
    talk.messages.pop();
    const again = await readAll("opencode", talk.assistant("Otherwise.").save(home), { cursor: first.cursor });
    expect([again.restarted, said(again.turns)]).toEqual([true, ["user: Go", "assistant: Otherwise."]]);
  });
});

test("a run of OpenCode 1 with a piped prompt is known by its permissions", async () => {
  const path = new OpenCodeTranscript(PLACE).user("Go").save(tempFolder());
  using database = new Database(path.split("#")[0]);
  const rules = JSON.stringify([{ permission: "question", pattern: "*", action: "deny" }]);
  database.run(`ALTER TABLE session ADD permission DEFAULT '${rules}'`);
  expect(said((await readAll("opencode", path)).turns)).toEqual(["script: Go"]);
});

test("a damaged database of OpenCode's is listed, and its reader says what is wrong", async () => {
  const HOME = tempFolder();
  const [file] = new OpenCodeTranscript(PLACE).user("Go").save(HOME).split("#");
  writeFileSync(file, "damaged ".repeat(100));
  expect(findTranscripts("opencode", { HOME })).toMatchObject([{ path: file }]);
  await expect(readAll("opencode", file)).rejects.toThrow(/cannot be read: file is not a database/);
});
