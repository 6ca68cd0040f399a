// Runs each task through a real agent, without Moorline and with it, and reports success, turns and tokens.
// Usage: bun scripts/bench/tasks.ts TASKS_FILE (--claude | --codex) EXECUTABLE [--env NAME]... [--runs N] [--json]
//                                   [-- AGENT_FLAGS]
//
// The agent gets only PATH and the variables that --env names, such as its API key. It runs commands without asking.
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { attempt, type Outcome } from "./tasks/attempt.ts";
import type { Agent } from "./tasks/clients.ts";
import { readTasks } from "./tasks/task.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    claude: { type: "string" },
    codex: { type: "string" },
    env: { type: "string", multiple: true, default: [] },
    runs: { type: "string", default: "1" },
    json: { type: "boolean" },
  },
});
const [file, ...flags] = positionals;
const executable = values.claude ?? values.codex;
const runs = Number(values.runs);
if (!file || !executable || (values.claude && values.codex)) {
  throw new Error("Name a file of tasks, and the path of one agent with --claude or --codex.");
}
if (!Number.isInteger(runs) || runs < 1) throw new Error("--runs takes a whole number from 1.");

function variable(name: string): [string, string] {
  const value = process.env[name];
  if (value === undefined) throw new Error(`${name} is not set.`);
  return [name, value];
}

const agent: Agent = {
  client: values.claude ? "claude" : "codex",
  executable: resolve(executable),
  flags,
  env: Object.fromEntries(["PATH", ...values.env].map(variable)),
};

/** Turns and tokens are means over the attempts in which the agent finished. */
function summary(outcomes: Outcome[]): object {
  const costs = outcomes.flatMap(({ cost }) => cost ?? []);
  const mean = (figure: "turns" | "input" | "output"): number =>
    Math.round((10 * Math.sumPrecise(costs.map((cost) => cost[figure]))) / (costs.length || 1)) / 10;
  return {
    passed: `${outcomes.filter(({ passed }) => passed).length} of ${outcomes.length}`,
    "agent failed": outcomes.length - costs.length,
    turns: mean("turns"),
    "tokens in": mean("input"),
    "tokens out": mean("output"),
  };
}

const outcomes: Outcome[] = [];
for (const task of await readTasks(file)) {
  // In turn, so that a change in the model's service falls on both alike.
  for (let run = 0; run < runs; run++) {
    for (const moorline of [false, true]) outcomes.push(await attempt(task, agent, moorline));
  }
}

if (values.json) console.log(JSON.stringify(outcomes));
else {
  const groups = [...Map.groupBy(outcomes, ({ task }) => task), ["all", outcomes] as const];
  console.table(
    groups.flatMap(([task, own]) =>
      [false, true].map((moorline) => ({ task, moorline, ...summary(own.filter((one) => one.moorline === moorline)) })),
    ),
  );
}
