import { expect, test } from "bun:test";
import { PATIENT, settle } from "../hooks/agent.ts";
import { type Sandbox, sandbox } from "../support/sandbox.ts";
import { sampleOf } from "./sample.ts";

const NOTE = "Never push to main.";

async function userWith(...setups: string[][]) {
  // Every hook here runs with the variable, as under Copilot CLI or under an agent that it started.
  const user = await sandbox({ env: { ...PATIENT, COPILOT_CLI: "1" } });
  await user.json(["remember", NOTE, "--pin"]);
  for (const flags of setups) await user.json(["setup", "--no-model", "--yes", ...flags]);
  return user;
}

/** What each hook prints for a start that `sender` sent. Each gets a conversation of its own, so none hides a repeat. */
async function answers(user: Sandbox, sender: string, hooks: string[]) {
  const { payload } = (await sampleOf(sender)).hooks;
  const runs = hooks.map((flags) =>
    user.run(["hook", "--client", ...flags.split(" ")], {
      stdin: JSON.stringify(payload("start", { id: flags, cwd: user.cwd })),
    }),
  );
  const printed = (await Promise.all(runs)).map(({ stdout }) => stdout);
  await settle(user);
  return printed;
}

const clients = (user: Sandbox) => user.sql("SELECT client FROM conversations").flat();

test("a hook that another agent runs answers in that agent's form, and records under its name", async () => {
  const user = await userWith(["--client", "claude", "--hooks", "project"]);
  const [answer, fromPlugin] = await answers(user, "copilot", ["claude", "claude --plugin"]);
  expect([JSON.parse(answer).additionalContext, fromPlugin]).toEqual([expect.stringContaining(NOTE), ""]);
  expect(clients(user)).toEqual(["copilot"]);
});

test("it does nothing where the agent has hooks of its own", async () => {
  const user = await userWith(["--client", "claude", "--hooks", "project"], ["--client", "copilot"]);
  expect(await answers(user, "copilot", ["claude", "copilot"])).toEqual(["", expect.stringContaining(NOTE)]);
  expect(clients(user)).toEqual(["copilot"]);
});

test("the marketplace plugin does not yield to hooks that the agent never runs", async () => {
  const user = await userWith(["--client", "claude"]);
  expect(await answers(user, "copilot", ["claude --plugin"])).toEqual([expect.stringContaining(NOTE)]);
});

test("an agent that was started from another's shell is still itself", async () => {
  const user = await userWith(["--client", "claude,copilot"]);
  expect(await answers(user, "claude", ["claude"])).toEqual([expect.stringContaining(NOTE)]);
  expect(clients(user)).toEqual(["claude"]);
});

test("Copilot CLI's subagent is briefed, and leaves the transcript to its parent", async () => {
  const wire = (await import("../../src/agents/copilot/wire.ts")).wire;
  const sent = { session_id: "child", agent_id: "child", parent_agent_id: "top", transcript_path: "/top/events.jsonl" };
  expect(wire.parse({ ...sent, hook_event_name: "Stop" })).toBeUndefined();
  expect(wire.parse({ sessionId: "top", agent_id: "child" })).toBeUndefined();
  expect(wire.parse({ ...sent, hook_event_name: "UserPromptSubmit" })).toMatchObject({
    name: "subagent-start",
    conversation: "child",
    parent: "top",
    transcript: undefined,
  });
});
