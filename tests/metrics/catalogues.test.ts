// Holds the table of prices against the models that the pinned clients name, and the prices that they state.
import { beforeAll, describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import table from "../../assets/prices.toml";
import { plainName } from "../../src/knowledge/sessions/metrics/model-names.ts";
import { loadPrices } from "../../src/knowledge/sessions/metrics/prices.ts";
import { installAllClients, programOf, REAL_CLIENTS, wantsAllClients } from "../agents/real-clients.ts";
import { claudeTurn } from "../support/mock-model.ts";
import { executableOf, noRealClients, runBesideMock, runClient } from "../support/real-clients.ts";
import { sandbox } from "../support/sandbox.ts";

const prices = loadPrices(import.meta.dir);
const priceOf = (model: string, prompt = 0) => prices.of(model, Date.parse(table.date), prompt);

/** Each model must have a price, or a stated reason for having none. */
function expectCovered(models: string[], atLeast: number) {
  expect(new Set(models).size).toBeGreaterThanOrEqual(atLeast);
  const isCovered = (model: string) => priceOf(model).input !== undefined || plainName(model) in table.unpriced;
  expect([...new Set(models)].filter((model) => !isCovered(model))).toEqual([]);
}

function stringsIn(path: string, pattern: RegExp) {
  return [...readFileSync(path, "latin1").matchAll(pattern)].map((match) => match[1] ?? match[0]);
}

describe.skipIf(noRealClients)("Claude Code and Codex", () => {
  test("every model of Codex's catalogue is covered", async () => {
    const { stdout } = await runClient("codex", await sandbox(), ["debug", "models"]);
    const { models } = JSON.parse(stdout);
    expectCovered(
      models.map(({ slug }) => slug),
      10,
    );
    const offered = models.filter(({ visibility }) => visibility === "list");
    expect(offered.filter(({ slug }) => priceOf(slug).cache_read === undefined)).toEqual([]);
  });

  test("every model that Claude Code names costs what Claude Code charges for it", async () => {
    // Its catalogue is compiled, so the names stand in the executable with nothing between them.
    const find = (pattern: RegExp) => stringsIn(executableOf("claude"), pattern);
    const ids = [
      ...find(/claude-(?:opus|sonnet|haiku|fable|mythos)-[4-9](?:-\d(?!\d))?(?:[-@]\d{8})?/g),
      ...find(/us\.anthropic\.claude(?:-[a-z]+|-\d+)+?-v\d(?::0)?/g),
    ];
    expectCovered(ids, 40);

    const box = await sandbox();
    const [ours, theirs] = [{}, {}];
    for (const asked of new Set(ids.map(plainName))) {
      // The counts differ, so that no two wrong rates cancel out.
      for (const cache_read of asked in table.long ? [50_021, 250_001] : [250_001]) {
        const counts = { input: 1009, output: 307, cache_read, cache_write: 7001, cache_write_hour: 3011 };
        const usage = {
          input_tokens: counts.input,
          output_tokens: counts.output,
          cache_read_input_tokens: cache_read,
          cache_creation_input_tokens: counts.cache_write + counts.cache_write_hour,
          cache_creation: { ephemeral_1h_input_tokens: counts.cache_write_hour },
        };
        const flags = ["-p", "Hello", "--output-format=json", "--bare", "--tools", "", `--model=${asked}`];
        const place = { cwd: box.cwd, env: { ...box.env, CLAUDE_CODE_DISABLE_LEGACY_MODEL_REMAP: "1" } };
        const { stdout } = await runClient("claude", place, flags, [claudeTurn("Hi.", { model: asked, usage })]);
        const { total_cost_usd, modelUsage } = JSON.parse(stdout);
        expect(Object.keys(modelUsage).map(plainName)).toEqual([asked]);
        const price = priceOf(asked, counts.input + cache_read + usage.cache_creation_input_tokens);
        const cost = Object.entries(counts).reduce((sum, [kind, tokens]) => sum + (tokens * price[kind]) / 1e6, 0);
        ours[`${asked} ${cache_read}`] = cost;
        theirs[`${asked} ${cache_read}`] = expect.closeTo(total_cost_usd, 8);
      }
    }
    expect(ours).toEqual(theirs);
  }, 600_000);
});

describe.if(wantsAllClients && !noRealClients)("the other agents", () => {
  beforeAll(installAllClients, 600_000);
  const programAt = (agent: string) => programOf(REAL_CLIENTS.find(({ name }) => name === agent)).at(-1);
  const inBundle = (agent: string, pattern: RegExp) =>
    [...new Bun.Glob("**/*.js").scanSync({ cwd: dirname(programAt(agent)), absolute: true })].flatMap((path) =>
      stringsIn(path, pattern),
    );

  test("Gemini CLI's models are covered", () => {
    expectCovered(inBundle("gemini", /var \w*GEM\w*_MODEL = "((?:gemini|gemma)-[^"]+)"/g), 10);
  });

  test("Qwen Code's defaults are covered", () => {
    expectCovered(inBundle("qwen", /var (?:DEFAULT_QWEN|MAINLINE_CODER)_MODEL = "([^"]+)"/g), 2);
  });

  test("Copilot's models are covered", async () => {
    const { stdout } = await runBesideMock([programAt("copilot"), "help", "config"], await sandbox());
    const [, list] = /`model`:.*\n((?: +- ".+"\n)+)/.exec(stdout);
    expectCovered(list.match(/(?<=- ")[^"]+/g), 20);
  });

  test("the models that OpenCode prefers are covered", () => {
    const [preferred] = stringsIn(programAt("opencode"), /\[(?:"[\w.-]+",)+"big-pickle"(?:,"[\w.-]+")*\]/g);
    // These are matched as parts of names.
    const names = [...Object.keys(table.models), ...Object.keys(table.unpriced)];
    expect(JSON.parse(preferred).filter((part) => !names.some((name) => name.startsWith(part)))).toEqual([]);
  });

  test("Cline's defaults for the makers' own APIs are covered", () => {
    const pattern = /id:"(?:anthropic|openai-native|gemini)",name:[^}]{0,400}?defaultModelId:"([^"]+)"/g;
    expectCovered(stringsIn(programAt("cline"), pattern), 3);
  });

  test("pi's defaults are covered, and its list of prices agrees with ours", async () => {
    const dist = join(dirname(programAt("pi")), "..");
    const [defaults] = stringsIn(join(dist, "core/model-resolver.js"), /defaultModelPerProvider = \{([^}]+)/g);
    expectCovered(defaults.match(/(?<=: ")[^"]+/g), 20);

    const differing = [];
    let compared = 0;
    for (const maker of [
      "anthropic",
      "openai",
      "google",
      "xai",
      "zai",
      "minimax",
      "meta",
      "xiaomi",
      "mistral",
      "ant-ling",
    ]) {
      const apis = await Bun.file(join(dist, `../../pi-ai/dist/providers/data/${maker}.json`)).json();
      for (const { id, type, cost } of Object.values(apis).flatMap(Object.values)) {
        if (type === "classifier" || priceOf(id).output === undefined) continue;
        for (const { inputTokensAbove = -1, input, output, cacheRead, cacheWrite } of [cost, ...(cost.tiers ?? [])]) {
          const ours = priceOf(id, inputTokensAbove + 1);
          const rates = [ours.input, ours.output, ours.cache_read ?? 0, ours.cache_write ?? 0];
          compared++;
          if (!Bun.deepEquals(rates, [input, output, cacheRead, cacheWrite])) differing.push(id);
        }
      }
    }
    expect(compared).toBeGreaterThan(60);
    // pi still lists this model's promotional price, which ended on 2026-11-30.
    expect([...new Set(differing)]).toEqual(["gpt-5.6-sol"]);
  });
});
