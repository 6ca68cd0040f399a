import { describe, expect, test } from "bun:test";
import { spooled } from "../../src/knowledge/sessions/spool.ts";
import { type Sandbox, sandbox } from "../support/sandbox.ts";
import { agent, CLIENTS, PATIENT, settle } from "./agent.ts";

const ERROR = "error: the schema cache is older than schema.graphql";

async function mended() {
  const user = await sandbox({ env: PATIENT });
  const first = agent(user, "claude", { startedAt: Date.now() - 60_000 });
  first.transcript
    .user("Build it.")
    .command("make", ERROR, 2)
    .assistant("The schema cache is stale because the branch changed.")
    .command("make codegen")
    .command("make");
  await first.stop();
  return user;
}

describe.each(CLIENTS)("%s", (client) => {
  function conversation(user: Sandbox) {
    const talk = agent(user, client);
    const ran = (command: string, output: string, code: number) => {
      talk.now().command(command, output, code);
      const call = { tool_name: "Bash", tool_input: { command } };
      if (client === "claude")
        return talk.fire("PostToolUseFailure", { ...call, error: `Exit code ${code}\n${output}` });
      const tool_use_id = [...talk.transcript.text().matchAll(/"CommandExecution","id":"([^"]+)/g)].at(-1)?.[1];
      return talk.fire("PostToolUse", { ...call, tool_use_id, tool_response: output });
    };
    return { ...talk, ran };
  }

  test("a failure is told its fix once, and again after a compaction", async () => {
    const user = await mended();
    const talk = conversation(user);
    expect(await talk.ran("make", "error: disk quota exceeded", 2)).toBe("");
    expect(await talk.ran("make all", ERROR, 2)).toMatch(
      /^<moorline-memory .*\nThis error was seen before:\n.*after `make codegen`\. The schema cache is stale.*\n<\/moor/,
    );
    expect(await talk.ran("make all", ERROR, 2)).toBe("");
    await settle(user);
    expect(user.sql("SELECT event FROM injections")).toEqual([["PostToolUseFailure"]]);
    await talk.start("compact");
    expect(await talk.ran("make all", ERROR, 2)).toContain("make codegen");
  });

  test("a purged explanation is not told, and a forgotten failure is not", async () => {
    const user = await mended();
    const idOf = (speaker: string) => String(user.sql(`SELECT id FROM entries WHERE speaker = '${speaker}'`));
    await user.json(["forget", idOf("assistant"), "--purge", "--yes"]);
    expect(await conversation(user).ran("make", ERROR, 2)).toContain("after `make codegen`.\n");
    await user.json(["forget", idOf("failure")]);
    expect(await conversation(user).ran("make", ERROR, 2)).toBe("");
  });

  test("a note that quotes the error is told", async () => {
    const user = await sandbox({ env: PATIENT });
    await user.json(["remember", `On "${ERROR}", delete the build folder.`, "--kind", "gotcha"]);
    expect(await conversation(user).ran("make", ERROR, 2)).toContain("delete the build folder");
  });

  if (client !== "codex") return;

  test("a command that succeeded brings nothing and leaves nothing, whatever it printed", async () => {
    const user = await mended();
    expect(await conversation(user).ran("cat build.log", ERROR, 0)).toBe("");
    expect(spooled(user.home)).toEqual([]);
  });

  test("a failure behind a pipe, or with no row in the transcript, is known by its output", async () => {
    const user = await mended();
    expect(await conversation(user).ran("make | tail", ERROR, 0)).toContain("make codegen");
    const call = { tool_name: "Bash", tool_input: { command: "make" }, tool_use_id: "unwritten", tool_response: ERROR };
    expect(await agent(user, client).fire("PostToolUse", call)).toContain("make codegen");
  });
});
