import { describe, expect, test } from "bun:test";
import { ClaudeTranscript, CodexTranscript, LegacyCodexTranscript } from "../../support/transcripts.ts";
import { happened, readBuilt, said } from "./reading.ts";

describe("Claude Code", () => {
  test("words typed during a turn and answers to questions are the person's", async () => {
    const queued = (attachment: object) => ({
      attachment: { type: "queued_command", ...attachment },
      type: "attachment",
    });
    const built = new ClaudeTranscript()
      .row(queued({ prompt: "Use tabs", commandMode: "prompt" }))
      .row(queued({ prompt: "Job done", commandMode: "task-notification" }))
      .tool("AskUserQuestion", {}, "Answered", false, { answers: { "Which store?": "SQLite" } });
    expect(said((await readBuilt(built)).turns)).toEqual(["user: Use tabs", "assistant: Which store?", "user: SQLite"]);
  });

  test("the client's own words are left out", async () => {
    const built = new ClaudeTranscript()
      .userRow("Skill text", { isMeta: true })
      .userRow("<bash-stdout>listing</bash-stdout>")
      .userRow([{ type: "text", text: "[Request interrupted by user]" }])
      .row({ type: "assistant", message: { model: "<synthetic>", content: [{ type: "text", text: "API Error" }] } })
      .userRow([
        { type: "image", source: { data: "AAAA" } },
        { type: "text", text: "What is this?" },
      ]);
    const { turns, archive } = await readBuilt(built);
    expect(said(turns)).toEqual(["user: What is this?"]);
    expect(archive).toHaveLength(1);
    expect(archive[0]?.json).not.toContain("AAAA");
  });

  test("a prompt that quotes a bulky row is still read", async () => {
    const text = '{"type":"api-request-blob","attachment":{"type":"date"}}';
    expect(said((await readBuilt(new ClaudeTranscript().user(text))).turns)).toEqual([`user: ${text}`]);
  });

  test("a file of bookkeeping alone is empty, not unknown", async () => {
    expect(await readBuilt(new ClaudeTranscript().injected("brief"))).toMatchObject({ format: "empty", archive: [] });
  });

  test("a read file is an event", async () => {
    const { events } = await readBuilt(new ClaudeTranscript().tool("Read", { file_path: "/a.ts" }, "1\tone"));
    expect(happened(events)).toEqual([{ kind: "read", path: "/a.ts", failed: false }]);
  });
});

describe("Codex", () => {
  test("a fork names its parent", async () => {
    const parent = new CodexTranscript();
    expect((await readBuilt(parent.fork())).conversation).toMatchObject({ relation: "fork", parentId: parent.id });
  });

  test("a command that reads a file names it from the command's folder", async () => {
    const item = { command: ["cat", "a.ts"], cwd: "file:///my%20app", parsed_cmd: [{ type: "read", path: "a.ts" }] };
    const { events } = await readBuilt(new CodexTranscript().item("CommandExecution", item));
    expect(happened(events)).toMatchObject([{ command: "cat a.ts" }, { kind: "read", path: "/my app/a.ts" }]);
  });

  test("a history mode of the future is an unknown format", async () => {
    const built = new CodexTranscript().user("Kept all the same");
    Object.assign(built.rows[0]?.payload as object, { history_mode: "braided" });
    const { format, turns, archive, conversation } = await readBuilt(built);
    expect([format, turns, conversation?.id]).toEqual(["unknown", [], built.id]);
    expect(archive.at(-1)?.json).toContain("Kept all the same");
  });

  test("older shell calls: wrapped output, and a slow command that ends in a later poll", async () => {
    const built = new LegacyCodexTranscript()
      .call("shell", { command: ["bash", "-lc", "make"] }, '{"output":"no rule","metadata":{"exit_code":2}}')
      .call("exec_command", { cmd: "make slow" }, "Process running with session ID 7\nOutput:\n")
      .call("write_stdin", { session_id: 7 }, "Process exited with code 1\nOutput:\nerror: late");
    expect(happened((await readBuilt(built)).events)).toEqual([
      { kind: "command", command: "make", failed: true, exitCode: 2, error: "no rule", errorLines: ["no rule"] },
      {
        kind: "command",
        command: "make slow",
        failed: true,
        exitCode: 1,
        error: "error: late",
        errorLines: ["error: late"],
      },
    ]);
  });

  test("a fork from before turn ids shares only what it copied", async () => {
    const say = (built: CodexTranscript, message: string) => built.row("event_msg", { type: "user_message", message });
    const parent = new LegacyCodexTranscript();
    say(parent, "Plan");
    const fork = say(parent.fork(), "B");
    const turns = [...(await readBuilt(say(parent, "A"))).turns, ...(await readBuilt(fork)).turns];
    expect([...new Map(turns.map((turn) => [turn.sourceId, turn.text])).values()]).toEqual(["Plan", "A", "B"]);
  });
});
