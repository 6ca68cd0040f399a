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

const says = (text: string) => (talk: ClaudeTranscript) => talk.user(text).assistant("Noted.");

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
    expect(await box.ask("The checkout tests time out on CI again")).toContain(OUTCOME);
    for (const other of [
      "run the tests",
      "run the tests on CI again",
      "ok, go on",
      "Translate the privacy policy into Dutch",
    ]) {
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

  test.each([
    [
      "We will use Redis Streams for the label printing queue, because consumers can replay what they missed after a crash.",
      "Replaced Redis Streams with SQS, since failover lost messages.",
      "which queue do we use for label printing?",
      "SQS",
    ],
    [
      "We deploy the storefront on Heroku.",
      "Heroku got too expensive, we deploy on Render.",
      "who hosts the storefront?",
      "Render",
    ],
  ])("%j does not come without %j", async (first, later, question, now) => {
    const box = await after(model, says(first), says(later));
    expect(await box.ask(question)).toContain(now);
  });

  test("what the next message turned down comes with that message", async () => {
    const box = await after(model, (talk) =>
      talk
        .user("Where should delivery photos go?")
        .assistant("Delivery photos are stored in Postgres as blobs.")
        .user("Actually no, scrap that, use S3.")
        .assistant("Done."),
    );
    expect(await box.ask("where are delivery photos stored?")).toMatch(/Postgres.*\n.*use S3/);
  });

  test("a task that came to nothing is not brought, nor what is left once the answer was given", async () => {
    const box = await after(
      model,
      (talk) => talk.user("Investigate the flaky address autocomplete dropdown."),
      (talk) =>
        talk
          .user("Make the pallet weight calculator handle imperial units.")
          .assistant("Let me look at the pallet weight calculator, since it may round."),
      (talk) =>
        talk.user("Set the tracking page cache lifetime.").assistant("The tracking page is now cached for 90 s."),
      timeouts,
    );
    expect(await box.ask("why is the address autocomplete dropdown flaky?")).toBe("");
    expect(await box.ask("does the pallet weight calculator handle imperial units?")).toBe("");
    const next = agent(box, "claude");
    const twice = () => next.fire("UserPromptSubmit", { prompt: "what is the tracking page cache lifetime?" });
    expect((await twice()).match(/^\[.*/gm)).toEqual([expect.stringContaining("90 s")]);
    expect(await twice()).toBe("");
  });

  test("a later statement that differs in one name or number is not taken for a repeat", async () => {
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

test.each([[[]], [["--purge", "--yes"]]])(
  "the answer to a forgotten question is not given as another's: %j",
  async (flags) => {
    const box = await after(false, (talk) =>
      talk
        .user("Is it safe to truncate the ledger archive table?")
        .assistant("No, the auditors read the ledger archive.")
        .user("And the scratch thumbnails?")
        .assistant("Yes, that table is safe to truncate."),
    );
    const [[id]] = box.sql("SELECT id FROM entries WHERE text = 'And the scratch thumbnails?'");
    await box.json(["forget", id, ...flags]);
    const { hits } = await box.json(["search", "safe to truncate the ledger archive", "--kind", "message"]);
    const exchanges = hits.flatMap(({ exchange }) => exchange ?? []).join("\n");
    expect([exchanges.includes("auditors"), exchanges.includes("Yes")]).toEqual([true, false]);
    expect((await box.json(["get", hits.find(({ text }) => text.startsWith("Yes")).id])).request).toBeUndefined();
  },
);

test("a search up to a date quotes no later reply", async () => {
  const box = await sandbox();
  await box.importLines([
    { text: "Why does the turnstile jam?", session: "s", speaker: "user", created_at: "2025-10-12" },
    { text: "The solenoid is worn.", session: "s", speaker: "assistant", created_at: "2025-10-17" },
  ]);
  expect((await box.run(["search", "turnstile"])).stdout).toContain("solenoid");
  expect((await box.run(["search", "turnstile", "--until", "2025-10-14"])).stdout).not.toContain("solenoid");
});

test("the end of a long reply is found, with the question that a huge paste began with", async () => {
  const log = Array.from({ length: 9000 }, (_, line) => `worker ${line} finished its batch`).join("\n");
  const reply = `${"The handler was read from top to bottom and is unremarkable. ".repeat(260)}It is slow because of gzip level 9.`;
  const box = await after(false, (talk) => talk.user(`Why is the manifest download slow?\n${log}`).assistant(reply));
  const [hit] = (await box.json(["search", "gzip level"])).hits;
  expect(hit.exchange).toMatch(/^user: Why is the manifest download slow.*because of gzip level 9/);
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

test("an agent's list of many exchanges is no longer than one of other hits", async () => {
  const box = await sandbox();
  const turn = (speaker: string, n: number) => ({
    text: `Turnstile ${n}, said by the ${speaker}. ${"The turnstile was looked at once more. ".repeat(20)}`,
    session: `s${n}`,
    speaker,
  });
  await box.importLines(Array.from({ length: 20 }, (_, n) => [turn("user", n), turn("assistant", n)]).flat());
  const { text } = await (await box.mcp()).call("search", { query: "turnstile", limit: 40 });
  expect(text).toContain("| assistant: ");
  expect(text.length).toBeLessThan(8500);
});
