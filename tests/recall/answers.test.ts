// What a new conversation is told of earlier ones, through the executable's hooks and with the real model.
import { describe, expect, test } from "bun:test";
import { agent, PATIENT } from "../hooks/agent.ts";
import { sandbox } from "../support/sandbox.ts";
import { ClaudeTranscript } from "../support/transcripts.ts";

const DAY_MS = 86_400_000;

/** Each function writes one conversation, a day after the one before. */
async function after(model: boolean, ...talks: ((talk: ClaudeTranscript) => unknown)[]) {
  const box = await sandbox({ model, env: { ...PATIENT, MOORLINE_IDLE_SECONDS: "60" } });
  box.commit({ "README.md": "# Shop\n" });
  for (const [place, write] of talks.entries()) {
    const talk = new ClaudeTranscript({ cwd: box.cwd, startedAt: Date.now() - (talks.length - place) * DAY_MS });
    write(talk);
    talk.save(box.userHome);
  }
  await box.json(["import", "--from", "claude", "--wait"]);
  await box.json(["search", "start the worker"]);
  return { ...box, ask: (prompt: string) => agent(box, "claude").fire("UserPromptSubmit", { prompt }) };
}

const ASKED = "The checkout tests time out on CI. Can you raise the test timeout?";
const OUTCOME =
  "The runner ignores the timeout in bunfig.toml, so it is now passed as a flag by scripts/test.sh instead.";
const timeouts = (talk: ClaudeTranscript) =>
  talk
    .user(ASKED)
    .assistant("Let me raise the test timeout in bunfig.toml.")
    .edit("bunfig.toml")
    .assistant("Now I'll run the checkout tests with the new timeout.")
    .edit("scripts/test.sh")
    .assistant(`${OUTCOME} Do you want me to commit this?`)
    .user("Next, make the footer links grey.")
    .assistant("The footer links are grey.");

describe.each([
  ["by meaning", true],
  ["by keyword", false],
])("%s", (_, model) => {
  test("a prompt brings the outcome with its request, and neither narration nor the next exchange", async () => {
    const box = await after(model, timeouts);
    const told = await box.ask("Where do I raise the timeout for the checkout tests?");
    expect(told).toContain("user: The checkout tests time out on CI.");
    expect(told).toContain(`| assistant: ${OUTCOME}`);
    expect(told).not.toMatch(/Let me|Now I'll|want me to commit|footer/);
    for (const other of ["run the tests", "ok, go on", "Translate the privacy policy into Dutch"]) {
      expect(await box.ask(other)).toBe("");
    }
  });

  test("a decision that was undone in other words comes with its undoing, which is last", async () => {
    const box = await after(
      model,
      (talk) =>
        talk
          .user("Where should product thumbnails be resized?")
          .assistant("Product thumbnails are resized by the imgproxy sidecar, because sharp ran out of memory."),
      (talk) =>
        talk
          .user("Cut our hosting bill.")
          .assistant("I removed the imgproxy sidecar, and the CDN scales pictures instead of sharp."),
    );
    expect(await box.ask("How are product thumbnails resized?")).toMatch(/resized by the imgproxy.*\n.*I removed the/);
  });

  test("a later statement that differs in one name or number is not taken for a repeat", async () => {
    const says = (text: string) => (talk: ClaudeTranscript) => talk.user(text).assistant("Noted.");
    const box = await after(
      model,
      says("The staging ledger database listens on port 5432 behind the bastion."),
      says("The staging ledger database listens on port 6543 behind the bastion."),
    );
    expect(await box.ask("Which port does the staging ledger database use?")).toContain("6543");
  });
});

test("search and get give an answer with its question", async () => {
  const box = await after(true, timeouts);
  const [hit] = (await box.json(["search", "raise the test timeout"])).hits;
  expect(hit.text).toStartWith(OUTCOME);
  expect(hit.exchange).toMatch(/^user: The checkout tests time out.* \| assistant: .*The runner ignores/);
  expect((await box.run(["search", "raise the test timeout"])).stdout).toContain("| assistant: ");

  const { request, reply } = await box.json(["get", hit.id]);
  expect([request.text, reply]).toEqual([ASKED, undefined]);
  expect((await box.json(["get", request.id])).reply.id).toBe(hit.id);
  expect((await box.run(["get", hit.id])).stdout).toMatch(/^In reply to .*\n.*The checkout tests time out/);
});

test("a correction in the middle of the work belongs to its exchange", async () => {
  const box = await after(false, (talk) =>
    talk
      .user("Speed up the invoice export.")
      .refused("Bash", { command: "npm i redis" }, "no cache please, fix the query")
      .assistant("The slowness came from a missing index on issued_at, which is now added."),
  );
  expect(await box.ask("why was the invoice export slow?")).toMatch(/Speed up the invoice export.*missing index/);
});

test("a failed command brings a cause that was only ever explained in the error's words", async () => {
  const cause = "The broker rejected the handshake because its protocol revision is older than the client expects.";
  const box = await after(false, (talk) => talk.user("The consumer is down again.").assistant(cause));
  const fail = (error: string) =>
    agent(box, "claude").fire("PostToolUseFailure", {
      tool_name: "Bash",
      tool_input: { command: "./consume" },
      error: `Exit code 1\n${error}`,
    });
  expect(await fail("Error: broker handshake rejected (protocol revision 3)")).toContain(cause);
  expect(await fail("Error: the client certificate of the billing gateway has expired")).toBe("");
});

test("the brief and a prompt's injection together keep within 1,300 tokens", async () => {
  const regions = ["Oslo", "Lima", "Cairo", "Perth", "Delhi", "Quito", "Seoul", "Accra", "Dakar", "Hanoi"];
  const reasons = (region: string) =>
    Array.from(
      { length: 9 },
      (_, n) => `Refund webhooks in ${region} fail because relay ${region}-${n} drops café ${n}.`,
    );
  const box = await after(
    false,
    ...regions.map(
      (region) => (talk: ClaudeTranscript) =>
        talk.user(`Why do refund webhooks fail in ${region}?`).assistant(reasons(region).join(" ")),
    ),
  );
  await box.importLines(
    regions.flatMap((region) =>
      ["decision", "preference"].map((kind) => ({ kind, text: `${kind}: ${reasons(`${region}-${kind}`).join(" ")}` })),
    ),
  );
  const next = agent(box, "claude");
  const sizes = [await next.start(), await next.prompt("why do refund webhooks fail?")].map((text) =>
    Buffer.byteLength(text),
  );
  expect(Math.min(...sizes)).toBeGreaterThan(1500);
  expect(sizes[0] + sizes[1]).toBeLessThanOrEqual(5200);
});
