// What counting costs a call and a hook, beside the same with metrics off, and how long a report takes at the size cap.
// Usage: bun scripts/bench/metrics.ts [--calls N] [--rows N]
import { parseArgs } from "node:util";
import { EXECUTABLE } from "../../tests/support/sandbox.ts";
import { keywordsOnly, promptHook } from "./hook-call.ts";
import { connect } from "./mcp-client.ts";
import { benchHome } from "./stores.ts";
import { race } from "./timing.ts";

const { values } = parseArgs({
  options: { calls: { type: "string", default: "300" }, rows: { type: "string", default: "200000" } },
});
const numbers = (length: number): number[] => Array.from({ length }, (_, index) => index);
const rounds = numbers(Number(values.calls));

await using box = await benchHome({ MOORLINE_PROMPT_BUDGET_MS: "10000" });
// Without a model a call is at its quickest, so counting is at its largest share.
Object.assign(box.env, keywordsOnly(box));
box.commit({ "README.md": "A project.\n" });
await box.importLines(numbers(1000).map((index) => ({ text: `Service ${index} retries job${index % 300} twice.` })));

const envOf = (metrics: boolean): Record<string, string> => ({ ...box.env, MOORLINE_METRICS: String(metrics) });
await using on = await connect({ command: [EXECUTABLE, "serve"], cwd: box.cwd, env: envOf(true) });
await using off = await connect({ command: [EXECUTABLE, "serve"], cwd: box.cwd, env: envOf(false) });
const steps = {
  search: (metrics: boolean, round: number) => (metrics ? on : off).call("search", { query: `job${round}` }),
  remember: (metrics: boolean) => (metrics ? on : off).call("remember", { text: `Build ${crypto.randomUUID()}` }),
  "prompt hook": (metrics: boolean, round: number) =>
    promptHook(box, { prompt: `Why does job${round} retry?`, env: envOf(metrics) }),
};
const table: Record<string, object> = {};
for (const [name, step] of Object.entries(steps)) {
  console.error(`Timing ${name}`);
  const times = await race(rounds, { on: (round) => step(true, round), off: (round) => step(false, round) });
  const withMs = times.on.p50;
  const withoutMs = times.off.p50;
  table[name] = {
    "on, ms": withMs.toFixed(2),
    "off, ms": withoutMs.toFixed(2),
    ratio: (withMs / withoutMs).toFixed(2),
  };
}
console.table(table);

// A response a minute, in conversations of 100 and tasks of 500. The ids are scattered, as hashes are.
const series = `WITH RECURSIVE series (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM series LIMIT ${Number(values.rows)})`;
const shared = `n * 2654435761 % 4294967296, ${Date.now()} - n * 60000, 1, 'talk' || (n / 100), 'task' || (n / 500)`;
const rows = {
  responses: "NULL, 0, 'claude', 'claude-opus-5-6', 10, 300, 1000 * (n % 100), 900, 0, 1000000",
  calls: "'tool', 'search', n % 40, 2000, 0, NULL",
  context_events: "'trace' || (n / 10), 'src/file' || (n % 3000)",
};
for (const [name, rest] of Object.entries(rows))
  box.sql(`${series} INSERT INTO ${name} SELECT ${shared}, ${rest} FROM series`);
box.sql(
  "INSERT OR IGNORE INTO served SELECT calls.id, 1 + (calls.id + value) % 1000 FROM calls, json_each('[0, 1, 2]')",
);
const reports = await race(numbers(3), {
  everything: () => box.json(["report"]),
  "30 days": () => box.json(["report", "--since", "30d"]),
});
for (const [name, { p50 }] of Object.entries(reports)) console.log(`report, ${name}: ${Math.round(p50)} ms`);
