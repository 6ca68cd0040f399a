import { describe, expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { loadSettings } from "../../src/base/settings.ts";
import { recallForPrompt } from "../../src/search/recall/prompt.ts";
import { openStore } from "../../src/store/db/store.ts";
import { intentOf } from "../../src/store/indexes/intent.ts";
import { parseQuery } from "../../src/store/indexes/query.ts";
import { stopWorker } from "../../src/store/ipc/client.ts";
import { socketPath } from "../../src/store/ipc/protocol.ts";
import { locateCheckout } from "../../src/store/projects/checkout.ts";
import { findProject } from "../../src/store/projects/identify.ts";
import { agent, PATIENT } from "../hooks/agent.ts";
import { sandbox } from "../support/sandbox.ts";

async function recall(box, prompt, { env = {}, ...request } = {}) {
  using store = openStore(box.home, "peek");
  const checkout = locateCheckout(box.cwd);
  return await recallForPrompt({
    store,
    checkout,
    prompt,
    project: findProject(store, checkout),
    except: [],
    liveSession: undefined,
    settings: loadSettings({ ...box.env, ...env }),
    deadline: performance.now() + 60_000,
    ...request,
  });
}

const lines = async (...args) => (await recall(...args)).map(({ line }) => line.replace(/^\[\w{8}\] /, ""));
const said = (text, day = "2025-03-01", session = "old", speaker = "user") => ({
  text,
  session,
  speaker,
  created_at: day,
});

async function holding(entries, options = {}) {
  const box = await sandbox(options);
  await box.importLines(entries, options.model ? ["--wait"] : []);
  return box;
}

describe("by keyword", () => {
  test("notes come before messages, which show their date and speaker, and chunks never come", async () => {
    const box = await sandbox();
    box.commit({ "webhook.md": "The Stripe webhook signature is checked here." });
    await box.json(["index", "--wait"]);
    await box.importLines([
      said("The Stripe webhook signature is wrong."),
      { text: "Check the Stripe webhook against the raw body, as parsing changes the signature.", kind: "gotcha" },
    ]);
    expect(await box.found("Stripe webhook", ["--in", "code"])).toHaveLength(1);
    expect(await lines(box, "look into the Stripe webhook signature mismatch in staging")).toEqual([
      "gotcha: Check the Stripe webhook against the raw body, as parsing changes the signature.",
      "2025-03-01 user: The Stripe webhook signature is wrong.",
    ]);
  });

  test("small talk, routine tasks and unrelated questions bring no message, whatever words they share", async () => {
    const box = await holding(
      ["ok, continue please", "I will run the tests and fix the lint errors now."].map((text) => said(text)),
    );
    for (const prompt of [
      "ok",
      "Continue.",
      "",
      "?!",
      "run the tests",
      "fix the lint errors",
      "How tall is Everest?",
    ]) {
      expect(await lines(box, prompt)).toEqual([]);
    }
  });

  test("a routine task brings the note on how it is done, and a question about the past brings a message", async () => {
    const box = await holding([
      { text: "Run the tests with `make check`." },
      said("We lint with Biome, as it is fast."),
    ]);
    expect(await lines(box, "run the tests")).toEqual(["note: Run the tests with `make check`."]);
    expect(await lines(box, "how do we lint?")).toEqual(["2025-03-01 user: We lint with Biome, as it is fast."]);
  });

  test("a message yields to a later decision, even one that was already given, but not to an earlier one", async () => {
    const box = await holding([
      said("Let's cache invoices in Redis.", "2025-03-01"),
      { text: "Cache invoices in Postgres; Redis is gone.", kind: "decision", created_at: "2025-04-01" },
      said("The invoices cache needs a bigger disk.", "2025-05-01", "later"),
    ]);
    const prompt = "where do we cache invoices?";
    const [decision, ...rest] = await recall(box, prompt);
    expect(decision.line).toContain("decision: Cache invoices in Postgres");
    expect(rest.map(({ line }) => line)).toEqual([expect.stringContaining("bigger disk")]);
    expect(await lines(box, prompt, { except: [decision.seq] })).toEqual([expect.stringContaining("bigger disk")]);
  });

  test("a message does not yield to a decision about another part of the prompt", async () => {
    const box = await holding([
      said("Thumbnails are made by libvips overnight."),
      { text: "Invoices live in Postgres.", kind: "decision", created_at: "2025-04-01" },
    ]);
    expect(await lines(box, "move the Postgres invoices and the libvips thumbnails")).toHaveLength(2);
  });

  test("what was given, under any id, and what is still in context stay out", async () => {
    const box = await holding([
      said("Kafka redelivers after a rebalance.", "2025-03-01", "live"),
      said("Kafka redelivers after a rebalance.", "2025-02-01", "other"),
      said("A Kafka rebalance takes a minute.", "2025-03-03", "live"),
    ]);
    const prompt = "what does a Kafka rebalance do to consumers?";
    const liveSession = { id: "live", since: Date.parse("2025-03-02") };
    const given = await recall(box, prompt, { liveSession });
    expect(given.map(({ line }) => line)).toEqual([expect.stringContaining("redelivers")]);
    expect(await lines(box, prompt, { liveSession, except: [given[0].seq] })).toEqual([]);
  });

  test("a pleasantry is never brought, and a ledger does not repeat a message that it quotes", async () => {
    const box = await sandbox({ env: PATIENT });
    const earlier = agent(box, "codex");
    await earlier.turn("Invoices must round half up.", "I changed the tax table.");
    await earlier.turn("thanks", "You're welcome.");
    expect(await lines(box, "how should invoices be rounded?")).toEqual([expect.stringContaining(": Invoices must")]);
    expect(await lines(box, "redesign the welcome screen", { env: { MOORLINE_PROMPT_THRESHOLD: "0" } })).toEqual([]);
  });

  test("a question that was asked before brings its answer too", async () => {
    const question = "Which region hosts the billing cluster?";
    const box = await holding([said(question), said("Frankfurt.", "2025-03-01", "old", "assistant")]);
    expect(await lines(box, question)).toEqual([`2025-03-01 user: ${question} | assistant: Frankfurt.`]);
  });

  test("a note on a deleted file carries its warning at the shortest length, and comes last", async () => {
    const box = await sandbox();
    box.commit({ "src/old.ts": "export const gateway = 1;\n" });
    await box.json(["remember", `${"Some history. ".repeat(30)}The payment gateway client is in src/old.ts.`]);
    await box.json(["remember", "The payment gateway allows ten calls a second."]);
    rmSync(join(box.cwd, "src/old.ts"));
    const env = { MOORLINE_PROMPT_EXCERPT_CHARS: "120" };
    await box.found("payment gateway");
    const [first, second] = await recall(box, "where is the payment gateway client?", { env });
    expect(first.line).toContain("ten calls");
    expect(second.line).toMatch(/\(CONTRADICTED: .*\): .*payment gateway client/);
    expect(second.line.length).toBeLessThanOrEqual(120);
  });

  test("settings and the deadline are obeyed", async () => {
    const box = await holding(
      ["queues", "bills", "logs", "alerts", "images", "audits", "exports"].map((what) => ({
        text: `Terraform makes the ${what} bucket.`,
      })),
    );
    const count = async (env, request = {}) =>
      (await recall(box, "which Terraform bucket?", { env, ...request })).length;
    expect(await count({})).toBe(6);
    expect(await count({ MOORLINE_PROMPT_EXCERPTS: "4" })).toBe(4);
    expect(await count({ MOORLINE_PROMPT_EXCERPTS: "0" })).toBe(0);
    expect(await count({ MOORLINE_PROMPT_THRESHOLD: "1" })).toBe(0);
    expect(await count({ MOORLINE_MODE: "restricted" })).toBe(0);
    expect(await count({}, { deadline: 0 })).toBe(0);
  });

  test("a prompt in a script without spaces is not taken for a vague one", async () => {
    const box = await holding([said("請求書のデータベースはPostgresに決めました。")]);
    expect(await lines(box, "請求書はどのデータベースにありますか")).toHaveLength(1);
  });
});

test("with a warm worker, a remark is found in other words, and an unrelated question finds nothing", async () => {
  const remarks = [
    "We decided to keep invoices in Postgres rather than Mongo, because we need transactions across accounts.",
    "Emails are sent through Postmark.",
  ];
  const box = await holding(
    remarks.map((text, index) => said(text, "2025-03-01", `s${index}`)),
    { model: true },
  );
  expect(await lines(box, "Which database holds the billing records?")).toEqual([`2025-03-01 user: ${remarks[0]}`]);
  expect(await lines(box, "What is the capital of Peru?")).toEqual([]);
});

test("naming a tool does not make a prompt specific, yet what was said against that tool is still brought", async () => {
  const vagueness = (prompt) => intentOf(parseQuery(prompt)).vagueness;
  expect(vagueness("restart the docker container")).toBeGreaterThan(vagueness("restart the billing container"));
  const box = await holding([said("Never run npm install here, as it breaks the workspace links.")], { model: true });
  expect(await lines(box, "npm install")).toHaveLength(1);
});

test("a running worker does the choosing, so the hook reads nothing", async () => {
  const box = await holding([{ text: "Terraform makes the logs bucket." }], { model: true });
  expect(await lines(box, "which Terraform bucket?", { store: undefined })).toHaveLength(1);
});

test("a worker that never answers leaves time for keywords", async () => {
  const box = await holding([{ text: "Terraform makes the logs bucket." }]);
  await stopWorker(box.home);
  let calls = 0;
  const stuck = Bun.serve({ unix: socketPath(box.home), fetch: () => new Promise(() => calls++) });
  try {
    const found = await lines(box, "which Terraform bucket?", { deadline: performance.now() + 2000 });
    expect([found, calls]).toEqual([[expect.stringContaining("the logs bucket")], 1]);
  } finally {
    stuck.stop(true);
  }
});
