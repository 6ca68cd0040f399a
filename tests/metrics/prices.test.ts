import { expect, test } from "bun:test";
import table from "../../assets/prices.toml";
import { plainName } from "../../src/knowledge/sessions/metrics/model-names.ts";
import { loadPrices } from "../../src/knowledge/sessions/metrics/prices.ts";
import { sandbox } from "../support/sandbox.ts";
import { writeFiles } from "../support/temp.ts";
import { ClaudeTranscript } from "../support/transcripts.ts";
import { type Counts, claudeReply } from "./spending.ts";

/** A user with one conversation, which has these responses. */
async function userWith(responses: [model: string, counts: Counts, time?: string, hour?: number][]) {
  const box = await sandbox();
  const transcript = new ClaudeTranscript({ cwd: box.cwd, branch: "refunds" });
  for (const [model, counts, time, hour] of responses) {
    if (time) Object.assign(transcript, { clock: Date.parse(time) });
    claudeReply(transcript.user("Go."), counts, { model, hour });
  }
  transcript.save(box.userHome);
  await box.json(["import", "--from", "claude"]);
  return box;
}

test.each([
  ["claude-opus-5-6[1m]", "claude-opus-5-6"],
  ["claude-sonnet-4-5-20250929[1m]", "claude-sonnet-4-5"],
  ["us.anthropic.claude-haiku-4-5-20251001-v1:0", "claude-haiku-4-5"],
  ["arn:aws:bedrock:eu-west-1:1:inference-profile/eu.anthropic.claude-opus-4-6-v1", "claude-opus-4-6"],
  ["global.openai.gpt-6.2-sol", "gpt-6.2-sol"],
  ["claude-opus-4-1@20250805", "claude-opus-4-1"],
  ["claude-3-5-sonnet-v2@20241022", "claude-3-5-sonnet"],
  ["claude-opus-4-8@default", "claude-opus-4-8"],
  ["claude-opus-4-0", "claude-opus-4"],
  ["anthropic/claude-sonnet-5.5", "claude-sonnet-5-5"],
  ["models/gemini-3.8-flash", "gemini-3.8-flash"],
  ["gpt-5.4-2026-03-05", "gpt-5.4"],
  ["workers-ai/@cf/zai-org/GLM-5.3", "glm-5.3"],
  ["claude-opus-4.8-fast", "claude-opus-4-8-fast"],
  ["z-ai/glm-5.3:free", "glm-5.3:free"],
  ["deepseek-v4", "deepseek-v4"],
])("%s is priced as %s", (written, name) => {
  expect(plainName(written)).toBe(name);
});

test("every line of the table can be reached, and has the rates that its model's others have", () => {
  const names = [...Object.keys(table.models), ...Object.keys(table.unpriced)];
  expect(names.map(plainName)).toEqual([...new Set(names)]);
  const kindsOf = ({ above, before, long, ...rates }) => Object.keys(rates);
  for (const [name, lines] of [...Object.entries(table.long), ...Object.entries(table.earlier)]) {
    for (const line of [lines].flat()) expect([name, kindsOf(line)]).toEqual([name, kindsOf(table.models[name])]);
  }
});

test("a response costs what it did on its day, and for its size of prompt", async () => {
  const box = await userWith([
    ["gpt-5.6-sol", [0, 1e6], "2026-08-20T23:50:00Z"],
    ["gpt-5.6-sol", [0, 1e6], "2026-08-21T00:00:00Z"],
    ["gpt-5.6-sol", [1e6, 0], "2026-08-21T00:01:00Z"],
    ["gpt-5.6-sol", [0, 1e6], "2026-12-01T00:00:00Z"],
    ["claude-haiku-5-5", [0, 1e6, 100_000], "2026-12-01T00:01:00Z"],
    ["claude-haiku-5-5", [0, 1e6, 50_000, 50_001], "2026-12-01T00:02:00Z"],
  ]);
  const [sol, haiku] = (await box.json(["report"])).models;
  expect(sol.cost).toBe(30 + 20 + 8 + 30);
  expect(haiku.cost).toBeCloseTo(0.5 + 0.1 * 0.01 + 2.5 + 0.05 * 0.05 + 0.050001 * 0.625, 8);
});

test.each([
  ["claude-sonnet-4-5", "2026-02-01", 6],
  ["gpt-daybreak-red-latest", "2026-12-01", 25],
])("a long prompt to %s on %s has the higher rate", (model, day, rate) => {
  expect(loadPrices(import.meta.dir).of(model, Date.parse(day), 300_000).input).toBe(rate);
});

test("the user's rate holds for every form of a name, unless a form has its own", async () => {
  const forms = ["claude-haiku-5-5[1m]", "us.anthropic.claude-haiku-5-5", "house/Big-20260101"];
  const box = await userWith(forms.map((model) => [model, [1e6, 0]]));
  const rates = '"claude-haiku-5-5".input = 1\n"us.anthropic.claude-haiku-5-5".input = 20\n"house/Big".input = 300';
  writeFiles(box.home, { "prices.toml": `[models]\n${rates}` });
  expect((await box.json(["report"])).measured.cost).toBe(321);
});

test("a partial cost says which tokens of which models it leaves out", async () => {
  const box = await userWith([
    ["old-model", [7, 0], "2026-01-01T00:00:00Z"],
    ["house-model", [1e6, 5, 2000, 300], "2026-06-01T00:00:00Z", 100],
    ["house-model", [0, 0, 2000], "2026-06-03T00:00:00Z"],
  ]);
  writeFiles(box.home, { "prices.toml": "[models]\nhouse-model = { input = 2, output = 0 }" });
  await box.json(["task", "refunds", "--outcome", "merged"]);
  const command = ["report", "--since", "2026-05-01"];
  const { measured, tasks } = await box.json(command);
  expect(measured).toMatchObject({ cost: 2, unpriced_tokens: 4300 });
  expect(measured.unpriced).toEqual([
    { model: "house-model", kind: "cache_read", tokens: 4000 },
    { model: "house-model", kind: "cache_write", tokens: 200 },
    { model: "house-model", kind: "cache_write_hour", tokens: 100 },
  ]);
  expect(tasks[0].unpriced).toEqual([...measured.unpriced, { model: "old-model", kind: "input", tokens: 7 }]);

  const { stdout } = await box.run(command);
  expect(stdout).toContain(
    "The cost leaves out 4,300 tokens with no known price:\n" +
      "    house-model: 4,000 cache read tokens, 200 cache write tokens and 100 one-hour cache write tokens\n",
  );
  expect(stdout).toMatch(/no median cost.*Tasks.*leaves out 4,307 tokens.*old-model: 7 input tokens/s);
});
