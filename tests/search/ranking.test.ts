import { expect, test } from "bun:test";
import { judgeNotes } from "../../scripts/bench/relevance.ts";
import { DAY_MS } from "../../src/base/time.ts";
import { loadProjectNotes } from "../support/project-notes.ts";
import { sandbox } from "../support/sandbox.ts";
import { writeFiles } from "../support/temp.ts";

const daysAgo = (days: number) => Date.now() - days * DAY_MS;
const chat = (session: string, ...texts: string[]) =>
  texts.map((text, turn) => ({ text, session, speaker: turn % 2 ? "assistant" : "user" }));

test("the model-labelled project notes are ranked well", async () => {
  const box = await sandbox({ model: true });
  const { recall, ndcg, silence } = await judgeNotes(await loadProjectNotes(box), async (project, query) =>
    (await box.json(["search", query, "--project", project])).hits
      .filter(({ weak }) => !weak)
      .map(({ source }) => source),
  );
  // Keywords and meaning alone reach about 0.67 and 0.60.
  expect(recall).toBeGreaterThan(0.82);
  expect(ndcg).toBeGreaterThan(0.75);
  expect(silence).toBeGreaterThan(0.6);
});

test("an answer is found by its question's words, within the filter and its own conversation", async () => {
  const box = await sandbox();
  const [question, answer] = chat("a", "Which port does the metrics exporter use?", "9464, on loopback only.");
  await box.importLines([question, ...chat("b", "Lunch is late."), { ...answer, tags: ["reply"] }]);

  expect(await box.found("metrics exporter port")).toEqual([question.text, answer.text]);
  expect(await box.found("metrics exporter port", [], { env: { MOORLINE_RANKING_OFF: "turns" } })).toEqual([
    question.text,
  ]);
  await box.json(["forget", (await box.json(["list", "--tag", "reply"])).entries[0].id]);
  expect(await box.found("metrics exporter port")).toEqual([question.text]);
});

test("a time in the query lifts what was written then, and alone it lists that", async () => {
  const box = await sandbox();
  const notes = [
    { text: "The deploy failed on a lock", created_at: "2024-03-12T12:00:00Z" },
    { text: "The deploy failed on a disk", created_at: daysAgo(5) },
    { text: "The deploy failed on a quota", created_at: "2024-08-20T12:00:00Z" },
  ];
  await box.importLines(notes);

  expect((await box.found("why did the deploy fail in March 2024?"))[0]).toBe(notes[0].text);
  expect((await box.found("deploy failure on 2024-08-20"))[0]).toBe(notes[2].text);
  expect(await box.found("what did we work on last week?")).toEqual([notes[1].text]);
  expect(await box.found("banana bread last week")).toEqual([]);
});

test("recency breaks a tie but buries no better match, spares what is pinned, and can be tuned or turned off", async () => {
  const box = await sandbox();
  await box.importLines([
    { text: "Cache eviction policy: oldest first", created_at: daysAgo(900) },
    { text: "Cache size alarm: ninety percent", created_at: daysAgo(800), source: "old" },
    { text: "Cache warmup runs: every morning", created_at: daysAgo(1), source: "new" },
    { text: "Cache keys include: tenant name", created_at: daysAgo(700), source: "pinned", pinned: true },
  ]);
  const partsOf = async (...flags: string[]) =>
    Object.fromEntries(
      (await box.json(["search", "cache", "--explain", ...flags])).hits.map((hit) => [hit.source, hit.parts]),
    );

  expect((await box.found("cache eviction"))[0]).toContain("eviction");
  expect((await box.found("cache")).slice(0, 2).join()).toMatch(/keys.*warmup/);
  const { old, pinned } = await partsOf();
  expect([old.recency < 0, pinned.recency]).toEqual([true, undefined]);
  expect((await partsOf("--no-recency")).old.recency).toBeUndefined();
  writeFiles(box.home, { "config.toml": "[projects.project]\nrecency_weight = 0.5\n" });
  expect((await partsOf()).old.recency).toBeLessThan(5 * old.recency);
});

test("a fitting note is not drowned by chatter, and a score is the sum of its parts", async () => {
  const box = await sandbox();
  const chatter = Array.from({ length: 40 }, (_, turn) => `Retry the webhook, attempt ${turn}?`);
  const note =
    "A webhook gets five tries with backoff; a retry after that needs a person to look at the endpoint first";
  await box.importLines([{ text: note }, ...chat("a", ...chatter)]);

  const { hits } = await box.json(["search", "webhook retry", "--explain"]);
  expect(hits.slice(0, 3).map(({ text }) => text)).toContain(note);
  for (const { score, parts } of hits) expect(Math.sumPrecise(Object.values(parts))).toBeCloseTo(score, 2);
});

test.each([
  ["MOORLINE_RANKING_OFF", "", "recency, recenzy", '"recenzy", which is no stage'],
  ["ranking_off", 'ranking_off = "phrases,engagement,recency"', "", '"phrases", "engagement", which are no stages'],
  ["projects.project.ranking_off", '[projects.project]\nranking_off = ["recency", "luck"]', "", '"luck"'],
])(
  "a name in %s that is no stage is reported, and the search obeys the rest",
  async (place, config, variable, names) => {
    const box = await sandbox();
    await box.importLines([{ text: "The lock file blocks installs", created_at: daysAgo(300) }]);
    expect((await box.json(["search", "lock", "--explain"])).hits[0].parts).toContainKey("recency");
    writeFiles(box.home, { "config.toml": config });
    const env = { MOORLINE_RANKING_OFF: variable };
    const report = expect.stringContaining(`${place} names ${names}`);

    const searched = await box.run(["search", "lock", "--explain", "--json"], { env });
    expect(searched).toMatchObject({ code: 0, stderr: report });
    expect(JSON.parse(searched.stdout).hits[0].parts).not.toContainKey("recency");
    expect((await box.run(["doctor"], { env })).stdout).toContain(`${place} names`);
    expect((await box.run(["config", "get", "ranking_off", "--project", "project"], { env })).code).toBe(1);
    const { call } = await box.mcp([], { env });
    expect(await call("search", { query: "lock" })).toMatchObject({ isError: false });
  },
);

test.each(["native", "wasm"])(
  "--rerank on %s puts the answer before a text that only echoes the question",
  async (runtime) => {
    const box = await sandbox({ model: true, env: { MOORLINE_RUNTIME: runtime } });
    const question = "who reviews database migrations?";
    const echo = "Database migrations are listed in the review notes";
    const answer = "Every database migration is reviewed by the platform team";
    // Its importance puts the echo ahead until it is reranked.
    await box.importLines([{ text: echo, importance: 5 }, { text: answer }], ["--wait"]);

    expect(await box.found(question)).toEqual([echo, answer]);
    const { hits } = await box.json(["search", question, "--rerank", "--explain"]);
    expect(hits[0]).toMatchObject({ text: answer, parts: { rerank: expect.any(Number) } });
  },
);

test("--rerank with no reranker answers all the same, and says so", async () => {
  const box = await sandbox();
  await box.json(["remember", "Backups are kept for 35 days"]);
  expect(await box.run(["search", "backups", "--rerank"])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("35 days"),
    stderr: expect.stringContaining("ms-marco-MiniLM-L6-v2 is not installed"),
  });
});
