import { expect, test } from "bun:test";
import { agent, holders, PATIENT, said } from "../hooks/agent.ts";
import { type Sandbox, sandbox } from "../support/sandbox.ts";
import { ClaudeTranscript, CodexTranscript, PREAMBLE, planPrompt } from "../support/transcripts.ts";

const newUser = () => sandbox({ env: PATIENT });
const PLAN = "# Plan: Round half up\n\n## Context\n\nInvoices are a cent off.";
const spoken = (user: Sandbox) => said(user).filter((line) => !line.startsWith("tools:"));
const idOf = (user: Sandbox, words: string) =>
  String(user.sql(`SELECT id FROM entries WHERE kind = 'message' AND text LIKE '%${words}%'`));

test("a plan is stored once, is the goal of the conversation that it opens, and stays purged", async () => {
  const user = await newUser();
  const built = new ClaudeTranscript({ cwd: user.cwd })
    .user(planPrompt(PLAN))
    .refused("ExitPlanMode", { plan: PLAN }, "Add a test.")
    .user(`${planPrompt(PLAN)}\n\nUser feedback on this plan: Skip the refunds.`);
  built.save(user.userHome);
  await user.json(["import", "--from", "claude"]);
  expect(spoken(user)).toEqual([`plan: ${PLAN}`, "user: Add a test.", "user: Skip the refunds."]);
  expect(user.sql("SELECT tags FROM entries WHERE text = 'Add a test.'")).toEqual([['["refusal"]']]);
  const { ledger } = await user.json(["sessions", "show", built.id]);
  expect(ledger.text).toContain("Goal: Round half up. Invoices are a cent off.");

  await user.json(["forget", idOf(user, "cent off"), "--purge", "--yes"]);
  built.assistant("Done.").save(user.userHome);
  await user.json(["import", "--from", "claude"]);
  expect(await holders(user, "cent off")).toEqual([]);
});

test("what is hidden in a refusal, a queued message or an answer is hidden wherever it is repeated", async () => {
  const user = await newUser();
  new ClaudeTranscript({ cwd: user.cwd })
    .user("Go.")
    .refused("Bash", { command: "psql" }, "No, the db password is Xk29fjQ1zz")
    .queue("enqueue", "It is for <private>Zanzibar Holdings</private> only.")
    .queue("remove")
    .tool(
      "mcp__host__AskUserQuestion",
      { questions: [{ question: "Who?" }] },
      "User responses:\n1. Ask <private>Quillfeather</private>",
    )
    .assistant("Connected with Xk29fjQ1zz for Zanzibar and Quillfeather.")
    .queue("enqueue", "Still waiting with Xk29fjQ1zz.")
    .save(user.userHome);
  await user.json(["import", "--from", "claude"]);
  expect(spoken(user)).toHaveLength(6);
  for (const value of ["Xk29fjQ1zz", "Zanzibar", "Quillfeather"]) expect(await holders(user, value)).toEqual([]);
});

test("words queued during a pause stay out, even if they are delivered after it", async () => {
  const user = await newUser();
  const talk = agent(user, "claude");
  await talk.prompt("Go.");
  await user.json(["pause"]);
  talk.now().queue("enqueue", "About the okapi.");
  await user.json(["resume"]);
  await talk.stop();
  expect(await holders(user, "okapi")).toEqual([]);
  talk.now().queue("remove");
  await talk.turn("Next.");
  expect(spoken(user)).toEqual(["user: Go.", "user: Next.", "assistant: Done."]);
});

test("a host's preamble recalls nothing, and does not hide what the prompt asks", async () => {
  const user = await newUser();
  await user.json(["remember", "The Workbench desktop app keeps its workspaces in parallel folders."]);
  await user.json(["remember", "Invoice rounding is half up, in src/tax.ts."]);
  const recalled = await agent(user, "claude").prompt(`${PREAMBLE}\n\nHow does invoice rounding work?`);
  expect(recalled).toContain("half up");
  expect(recalled).not.toContain("Workbench");
});

test("asking where we were is understood behind a host's preamble", async () => {
  const user = await newUser();
  await agent(user, "claude").turn("Fix the invoice rounding.", "It rounds half up now.");
  expect(await agent(user, "claude").prompt(`${PREAMBLE}\n\nwhere were we?`)).toContain("invoice rounding");
});

test("a later scripted run displaces the person's work neither in the brief nor in search", async () => {
  const user = await newUser();
  const { cwd, userHome } = user;
  new CodexTranscript({ cwd }).user("Fix the invoice rounding.").assistant("It rounds half up.").save(userHome);
  for (const meta of [{ originator: "codex_exec" }, { source: { subagent: { other: "guardian" } } }]) {
    const run = new CodexTranscript({ cwd, meta, startedAt: Date.now() - 60_000 });
    run.user("Rate the invoice rounding.").assistant("Low risk.").save(userHome);
  }
  await user.json(["import", "--from", "codex"]);
  const brief = await agent(user, "codex").start();
  expect(brief).toContain("Fix the invoice rounding.");
  expect(brief).not.toContain("Low risk.");
  expect((await user.found("invoice rounding"))[0]).toContain("Fix the invoice rounding.");
});
