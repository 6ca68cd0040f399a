import { describe, expect, test } from "bun:test";
import { appendFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { fence } from "../../src/base/fence.ts";
import { ingest } from "../../src/knowledge/sessions/ingest.ts";
import { readSpooled, spool, spooled } from "../../src/knowledge/sessions/spool.ts";
import { openStore, type Store } from "../../src/store/db/store.ts";
import { agent, CLIENTS, holders, PATIENT, said } from "../hooks/agent.ts";
import { sandbox } from "../support/sandbox.ts";
import { tempFolder } from "../support/temp.ts";
import { TRANSCRIPT_BUILDERS } from "../support/transcripts.ts";

const TOKEN = `ghp_${"a1B2c3D4e5".repeat(3)}f6G7h8`;

function contents(store: Store) {
  const blocks = store.column<Uint8Array>("SELECT zstd FROM archive ORDER BY seq");
  return {
    messages: store.all("SELECT id, speaker, text, created_at FROM entries WHERE kind = 'message' ORDER BY seq"),
    ledgers: store.column("SELECT text FROM entries WHERE kind = 'diary'"),
    archive: blocks.map((block) => Bun.zstdDecompressSync(block).toString()).join("\n"),
  };
}

describe.each(TRANSCRIPT_BUILDERS)("%s", (_name, start) => {
  const work = (cwd = "/gone/proj") =>
    start({ cwd })
      .user("hi")
      .assistant("Hello.")
      .user("Fix the rounding in invoices.")
      .reasoning("It is probably floating point.")
      .command("bun test", "ran 9\nerror: expected 1.01", 1)
      .edit(`${cwd}/src/tax.ts`)
      .assistant("Trying again.")
      .command("bun test", "9 pass")
      .command("git commit -m 'Round half up'", "[main 1a2b3c4] Round half up")
      .assistant("Rounding is fixed.")
      .compact("A summary that is not stored.")
      .user("Now the refunds.");
  const read = (store: Store, path: string) =>
    ingest(store, { client: work().client, path, reasoning: false, metrics: true, onBatch() {} });

  test("gives its words, a trace of each prompt's tools, and a ledger", async () => {
    using store = openStore(tempFolder(), "write");
    await read(store, work().save(tempFolder()));
    const { messages, ledgers } = contents(store);
    expect(messages.map(({ speaker, text }) => `${speaker}: ${text}`)).toEqual([
      ...["user: hi", "assistant: Hello.", "user: Fix the rounding in invoices."],
      "tools: ran bun test (failed: error: expected 1.01)\nedited src/tax.ts\nran bun test\n" +
        "ran git commit -m 'Round half up'\ncommitted Round half up\nprinted 1a2b3c4",
      "failure: $ bun test\n> ran 9\n> error: expected 1.01\nedited src/tax.ts\npassed bun test",
      ...["assistant: Trying again.", "assistant: Rounding is fixed.", "user: Now the refunds."],
    ]);
    expect(String(ledgers).split("\n")).toEqual([
      expect.stringMatching(/^(Codex|Claude Code) conversation on main$/),
      "Goal: Fix the rounding in invoices.",
      "Files changed: src/tax.ts",
      "Commands that failed: bun test (passed later)",
      "Commits: Round half up (1a2b3c4)",
      "Last request, unanswered: Now the refunds.",
      "Last state: Rounding is fixed.",
    ]);
  });

  test("any split of the file into appends stores the same", async () => {
    const bytes = Buffer.from(work().text());
    async function stored(cuts: number[]) {
      using store = openStore(tempFolder(), "write");
      const path = join(tempFolder(), "transcript.jsonl");
      const ends = [...cuts.toSorted((a, b) => a - b), bytes.length];
      for (const [index, end] of ends.entries()) {
        appendFileSync(path, bytes.subarray(ends[index - 1] ?? 0, end));
        await read(store, path);
      }
      return contents(store);
    }
    const whole = await stored([]);
    const cuts = fc.array(fc.nat(bytes.length), { minLength: 1, maxLength: 12 });
    const property = fc.asyncProperty(cuts, async (each) => expect(await stored(each)).toEqual(whole));
    await fc.assert(property, { seed: 3, numRuns: 12 });
  });

  test("replays, rewrites and two readers at once add nothing, and a fork adds only its own", async () => {
    const home = tempFolder();
    using store = openStore(home, "write");
    using other = openStore(home, "write");
    const built = work();
    const path = built.save(tempFolder());
    await Promise.all([read(store, path), read(other, path)]);
    const once = contents(store);
    expect(new Set(once.archive.split("\n")).size).toBe(once.archive.split("\n").length);
    for (let replay = 1; replay <= 100; replay++) {
      writeFileSync(path, "\n".repeat(replay) + built.text());
      await read(store, path);
    }
    expect(contents(store)).toEqual(once);

    await read(store, built.fork().user("Try it another way.").save(tempFolder()));
    expect(contents(store).messages).toMatchObject([...once.messages, { text: "Try it another way." }]);
    expect(contents(store).archive.split("Rounding is fixed.")).toHaveLength(2);
  });
});

test.each(CLIENTS)("%s: secrets, private spans and our own words reach no file", async (client) => {
  const user = await sandbox({ env: PATIENT });
  const talk = agent(user, client);
  await talk.prompt(`Deploy with ${TOKEN} <private>my salary</private> today.`);
  talk.now().injected(fence("recalled earlier")).command(`curl -H 'Authorization: ${TOKEN}'`, `bad ${TOKEN}`, 1);
  talk.now().mcp("moorline", "search", { query: "deploy" }, "our own answer");
  await talk.stop(`You showed me ${fence("recalled earlier")} so I did.`);
  for (const text of [TOKEN, "my salary", "recalled earlier", "our own answer"]) {
    expect(await holders(user, text)).toEqual([]);
  }
  expect(await holders(user, "Deploy with")).toContain("the archive");
  expect((await user.run(["sessions", "export", talk.id])).stdout).toContain("[redacted github-token]");
});

test.each(CLIENTS)("%s: a subagent's words are kept, and its edits join its parent's ledger", async (client) => {
  const user = await sandbox({ env: PATIENT });
  const parent = agent(user, client);
  const child = agent(user, client, { parentId: parent.id });
  await parent.prompt("Have someone fix the tax code.");
  child.now().user("Fix the tax code.").edit(join(user.cwd, "tax.ts")).assistant("It rounded twice.");
  const path = child.transcript.save(user.userHome);
  await parent.fire("SubagentStart", { agent_id: child.id, ...(client === "codex" && { transcript_path: path }) });
  await parent.stop("Fixed.");
  expect(said(user)).toContain("subagent: It rounded twice.");
  expect((await user.json(["sessions"])).sessions).toMatchObject([{ id: parent.id, messages: 2, state: "running" }]);
  const { ledger, subagents } = await user.json(["sessions", "show", parent.id]);
  expect(ledger.text).toContain("Files changed: tax.ts\nLast state: Fixed.");
  expect(subagents).toEqual([child.id]);
});

test("reasoning is kept on request", async () => {
  const user = await sandbox({ env: { ...PATIENT, MOORLINE_KEEP_REASONING: "true" } });
  const codex = agent(user, "codex");
  codex.now().user("Why?").reasoning("Weighing two causes.");
  await codex.stop();
  expect(said(user)).toEqual(["user: Why?", "reasoning: Weighing two causes."]);
});

test("what a hook queued outlives a crash, and drain runs it with no worker", async () => {
  const user = await sandbox({ env: PATIENT });
  const { id, transcript } = agent(user, "claude");
  const path = transcript.user("Ship on Fridays.").save(user.userHome);
  spool(user.home, {
    client: "claude",
    event: "turn-end",
    at: Date.now(),
    conversation: id,
    cwd: user.cwd,
    transcript: path,
  });
  writeFileSync(join(user.home, "spool/0-0.json"), "");
  writeFileSync(join(user.home, "spool/0-1.json"), "{}");
  expect(await user.json(["drain"])).toMatchObject({ failed: [] });
  expect(await user.found("Fridays", ["--kind", "message"])).toEqual(["Ship on Fridays."]);
  expect((await user.json(["status"])).worker).toBeNull();
});

test("spool files keep the event names of 0.1.0, for whichever version reads them", async () => {
  const user = await sandbox({ env: PATIENT });
  const { id, transcript } = agent(user, "codex");
  const path = transcript.user("Ship on Fridays.").save(user.userHome);
  const record = { client: "codex", at: Date.now(), conversation: id, cwd: user.cwd, transcript: path };
  spool(user.home, { ...record, event: "turn-end" });
  const [file] = spooled(user.home);
  expect(await Bun.file(file).json()).toEqual({ ...record, event: "Stop" });
  expect(readSpooled(file)).toEqual({ ...record, event: "turn-end" });
});

test("hooks of an agent whose transcripts cannot be read still open its conversation", async () => {
  const user = await sandbox({ env: PATIENT });
  const record = { client: "later", at: Date.now(), conversation: "one", cwd: user.cwd, transcript: import.meta.path };
  spool(user.home, { ...record, event: "prompt" });
  spool(user.home, { ...record, event: "turn-end", at: record.at + 1 });
  expect(await user.json(["drain"])).toMatchObject({ failed: [] });
  expect(user.sql("SELECT id, client, is_open FROM conversations")).toEqual([["one", "later", 1]]);
  expect(said(user)).toEqual([]);
});

test("the last turn of a client that was killed is read when the next one starts", async () => {
  const user = await sandbox({ env: PATIENT });
  const { id, transcript } = agent(user, "codex");
  const path = transcript.user("Never got its Stop.").save(user.userHome);
  const prompt = { event: "prompt", at: Date.now() - 3_600_000, conversation: id, transcript: path };
  utimesSync(path, prompt.at / 1000, prompt.at / 1000);
  spool(user.home, { client: "codex", cwd: user.cwd, ...prompt });
  await agent(user, "claude").start();
  await user.json(["drain"]);
  expect(said(user)).toEqual(["user: Never got its Stop."]);
});

test("an unknown format is copied once and reported, and read when it becomes known", async () => {
  const user = await sandbox({ env: PATIENT });
  const claude = agent(user, "claude");
  claude.transcript.rows.push({ kind: "utterance", words: `Use ${TOKEN} for staging.` });
  await claude.stop();
  await claude.stop();
  expect((await user.run(["sessions", "export", claude.id])).stdout).toBe(
    '{"kind":"utterance","words":"Use [redacted github-token] for staging."}\n',
  );
  expect((await user.run(["doctor"])).stdout).toMatch(/WARN +transcripts +1 file in an unknown format/);

  await claude.turn("Readable again.");
  expect((await user.run(["doctor"])).stdout).not.toContain("unknown format");
  expect(await holders(user, "for staging")).not.toContain("the archive");
});
