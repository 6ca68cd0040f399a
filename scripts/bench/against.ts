// Start and hook times beside those of another build, such as the last release. Each has a store of the same entries.
// Usage: bun scripts/bench/against.ts OTHER_EXECUTABLE [--entries N] [--runs N]
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { EXECUTABLE, type Sandbox } from "../../tests/support/sandbox.ts";
import { type Block, questions } from "./corpus.ts";
import { promptHook } from "./hook-call.ts";
import { connect } from "./mcp-client.ts";
import { benchHome, fill, largeProject } from "./stores.ts";
import { race } from "./timing.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { entries: { type: "string", default: "2000" }, runs: { type: "string", default: "150" } },
});
if (positionals.length !== 1) throw new Error("Name the executable to compare with.");
const blocks = largeProject(Number(values.entries)) as Block[];
const prompts = questions(blocks, Number(values.runs));

interface Build extends AsyncDisposable {
  box: Sandbox;
  executable: string;
}

async function prepare(executable: string): Promise<Build> {
  const env = { MOORLINE_PROMPT_BUDGET_MS: "10000", MOORLINE_AUTO_INDEX: "never" };
  const box = await benchHome(env, undefined, executable);
  box.commit({ "README.md": "A project.\n" });
  // A brief is made of decisions and preferences.
  const decisions = blocks.slice(0, 5).map(({ text }) => ({ text: `We decided: ${text}`, kind: "decision" }));
  await fill(box, [...blocks, ...decisions]);
  await box.json(["search", "warm up"]);
  return { box, executable, [Symbol.asyncDispose]: box[Symbol.asyncDispose] };
}

function hook({ cwd, run }: Sandbox, fields: object): Promise<unknown> {
  const stdin = JSON.stringify({ session_id: crypto.randomUUID(), cwd, ...fields });
  return run(["hook", "--client", "claude"], { stdin });
}

await using ours = await prepare(EXECUTABLE);
await using other = await prepare(resolve(positionals[0]));

const servers: AsyncDisposable[] = [];
const MEASURES: Record<string, (build: Build, prompt: string) => Promise<unknown>> = {
  "serve, to its first reply": async ({ box, executable }) =>
    servers.push(await connect({ command: [executable, "serve"], cwd: box.cwd, env: box.env })),
  "a command, list": ({ box }) => box.json(["list", "--limit", "1"]),
  "hook, the brief": ({ box }) => hook(box, { hook_event_name: "SessionStart", source: "startup" }),
  "hook, a prompt": ({ box }, prompt) => promptHook(box, { prompt }),
  'hook, "ok"': ({ box }) => promptHook(box, { prompt: "ok" }),
};

/** Runs after each contender, so that neither is timed while the other's worker or server is still busy. */
async function settle(): Promise<void> {
  await Promise.all(servers.splice(0).map((server) => server[Symbol.asyncDispose]()));
  await Bun.sleep(30);
}

const rows: Record<string, object> = {};
for (const [name, measure] of Object.entries(MEASURES)) {
  const times = await race(prompts, {
    ours: (prompt) => measure(ours, prompt),
    afterOurs: settle,
    other: (prompt) => measure(other, prompt),
    afterOther: settle,
  });
  const shown = ({ p50, p95 }: { p50: number; p95: number }): string => `${p50.toFixed(1)} / ${p95.toFixed(1)}`;
  const ratio = (times.ours.p50 / times.other.p50).toFixed(2);
  rows[name] = { "ours, p50 / p95 ms": shown(times.ours), other: shown(times.other), "p50 ratio": ratio };
}
console.table(rows);
