import { expect, test } from "bun:test";
import paraphrases from "../fixtures/paraphrases.json";
import { storeNotes } from "../graph/notes.ts";
import { agent, PATIENT } from "../hooks/agent.ts";
import { sandbox } from "../support/sandbox.ts";

/** Each note, and a question about it that shares none of its telling words. Model-labelled. */
const NOTES = {
  "We chose Postgres over MongoDB because orders need transactions": "which database are we on?",
  "Releases go out on Tuesday mornings, never before a holiday": "what day of the week do we ship?",
  "Sessions are signed JWTs that expire after fifteen minutes": "how long does a login token last?",
  "Product photos are resized to WebP and served from the CDN": "where do images get hosted?",
  "Invoices round to whole cents with banker's rounding": "how is money precision handled in billing?",
  "Indent with two spaces and always use single quotes": "code formatting style",
  "The end-to-end suite is flaky on Safari, so CI retries it twice": "browser tests fail randomly",
  "Outgoing mail goes through Postmark, with a daily cap": "email provider",
};

async function withNotes() {
  const box = await sandbox({ model: true });
  await box.importLines(
    Object.keys(NOTES).map((text) => ({ text })),
    ["--wait"],
  );
  return box;
}

test("questions in other words find their note, and unrelated ones find only weak matches", async () => {
  const box = await withNotes();
  for (const [note, question] of Object.entries(NOTES))
    expect([question, (await box.found(question))[0]]).toEqual([question, note]);
  for (const question of ["recipe for banana bread", "who won the world cup?", "xqzvk wplmr", "???"]) {
    const { semantic, hits } = await box.json(["search", question]);
    expect([semantic, hits.filter(({ weak }) => !weak)]).toEqual([true, []]);
    expect(hits.length).toBeLessThanOrEqual(3);
  }
  expect(await box.found("???")).toEqual([]);
});

test("among a dozen notes a search shows its best as weak, and a prompt or a pack takes none", async () => {
  const box = await sandbox({ model: true, env: PATIENT });
  await storeNotes(box, Object.keys(paraphrases.projects.shop));
  await box.json(["status", "--wait"]);
  const [question, note] = ["what runs while everyone sleeps?", "The nightly job rebuilds the sitemap at 03:00"];

  expect((await box.json(["search", question])).hits).toContainEqual(
    expect.objectContaining({ text: note, weak: true }),
  );
  expect((await box.run(["search", question])).stdout).toContain(`weak match\n  ${note}`);
  expect((await (await box.mcp()).call("search", { query: question })).text).toContain(`weak match\n  ${note}`);
  expect((await box.json(["search", "sitemap"])).hits.map(({ text, weak }) => [text, weak])).toEqual([
    [note, undefined],
  ]);
  expect(await agent(box, "claude").prompt(question)).toBe("");
  expect((await box.json(["context", "--task", question])).mode).toBe("fallback");
});

test("a crowd of messages neither raises the bar for a few notes nor keeps the best out of view", async () => {
  const box = await withNotes();
  const messages = Array.from({ length: 400 }, (_, n) => ({
    text: `Day ${n}: we ship the parcels each week`,
    session: `chat-${n}`,
  }));
  await box.importLines(messages, ["--wait"]);
  const { hits } = await box.json(["search", "what day of the week do we ship?"]);
  const notes = hits.filter(({ kind }) => kind === "note").map(({ text, weak }) => [text, weak]);
  expect(notes).toEqual([["Releases go out on Tuesday mornings, never before a holiday", undefined]]);
});

test("a weak note that was replaced comes with its replacement", async () => {
  const box = await sandbox({ model: true });
  const notes = Object.keys(paraphrases.projects.shop);
  const ids = await storeNotes(box, [...notes, "Operations retired that in May"]);
  await box.json([
    "link",
    ids.at(-1),
    ids[notes.indexOf("The nightly job rebuilds the sitemap at 03:00")],
    "--type",
    "contradicts",
  ]);
  await box.json(["status", "--wait"]);
  expect((await box.found("what runs while everyone sleeps?")).join("|")).toContain("in May|The nightly job");
});

test("a one-off search waits for a cold worker, and finds a note that was not embedded yet", async () => {
  const box = await sandbox({ model: true });
  await box.json(["remember", "We chose Postgres over MongoDB"], { env: { MOORLINE_MODELS: box.root } });
  expect(await box.json(["status"], { env: { MOORLINE_MODELS: box.root } })).toMatchObject({
    pending: 1,
    worker: null,
  });

  expect(await box.json(["search", "which database?"])).toMatchObject({ semantic: true, hits: [{ kind: "note" }] });
});

test("a long entry is found by a part deep inside it, by keyword and by meaning", async () => {
  const box = await withNotes();
  const filler = Array.from({ length: 150 }, (_, n) => `Meeting ${n} covered the usual agenda and ended on time.`).join(
    " ",
  );
  const part =
    "The greenhouse sprinklers start at dawn. Tomatoes and cucumbers need watering twice a day in summer. ".repeat(3);
  const { id } = await box.json(["remember", `${filler} ${part} ${filler}`, "--wait"]);

  for (const query of ["sprinklers", "irrigation of vegetables"])
    expect((await box.json(["search", query])).hits[0].id).toBe(id);
});

test("filters apply before the cut", async () => {
  const box = await sandbox({ model: true });
  const crowd = Array.from({ length: 300 }, (_, n) => ({
    text: `The database server ${n} is slow`,
    created_at: "2026-05-01",
  }));
  const wanted = {
    text: "Postgres needs a vacuum",
    kind: "gotcha",
    tags: ["dba"],
    topic: "Care",
    author: "sam",
    created_at: "2025-01-01",
  };
  await box.importLines([...crowd, wanted], ["--wait"]);

  expect(await box.found("database server")).not.toContain(wanted.text);
  for (const filter of ["--kind=gotcha", "--tag=DBA", "--topic=care", "--author=sam", "--until=2025-12-31"]) {
    expect(await box.found("database maintenance", [filter, "--limit", "1"])).toEqual([wanted.text]);
  }
  expect(await box.found("database server", ["--in", "sessions"])).toEqual([]);
});

test("a very long query is reduced to its telling part", async () => {
  const box = await withNotes();
  const log = Array.from({ length: 30_000 }, (_, n) => `INFO tick ${n} took 3ms`).join("\n");
  for (const stdin of [
    `${log}\nWhich database did we choose for orders?`,
    `Which database did we choose for orders?\n${log}`,
  ]) {
    expect((await box.found("-", [], { stdin }))[0]).toContain("Postgres");
  }
});
