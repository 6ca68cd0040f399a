// What the prompt hook injects, and when it stays silent.
// Usage: bun scripts/bench/injection.ts EVAL_FOLDER [--every N] [--sample N] [--threshold X]
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { readMarks } from "../../src/knowledge/sessions/marks.ts";
import { type EvalSet, readEvalSet, readJsonLines } from "./eval-sets.ts";
import { keywordsOnly, promptHook } from "./hook-call.ts";
import { benchHome, embedAll } from "./stores.ts";

/** All of these prompts are model-labelled. */
const PROMPTS = join(import.meta.dir, "injection-prompts");

interface Case {
  scope: string;
  prompt: string;
  /** The turns that it should bring. With none, it should bring nothing. */
  relevant: string[];
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    every: { type: "string", default: "1" },
    sample: { type: "string", default: "0" },
    threshold: { type: "string" },
  },
});
const [folder] = positionals;
if (!folder) throw new Error("Give the folder that holds locomo/ and beam-coding/.");

// This measures what is chosen, so a busy machine must not be able to cut a hook short.
await using box = await benchHome({
  MOORLINE_PROMPT_BUDGET_MS: "10000",
  ...(values.threshold && { MOORLINE_PROMPT_THRESHOLD: values.threshold }),
});
const locomo = await readEvalSet(folder, "locomo");
const coding = await readEvalSet(folder, "beam-coding");
const remarks = await remarksSet();
const folderOf = (scope: string): string => join(box.root, "scopes", scope);

for (const [scope, turns] of Map.groupBy([...locomo.turns, ...coding.turns, ...remarks.turns], (turn) => turn.scope)) {
  mkdirSync(folderOf(scope), { recursive: true });
  const lines = turns.map(({ id, text, time, session, speaker }) => ({
    text,
    session,
    speaker,
    source: id,
    created_at: time,
  }));
  await box.importLines(lines, [], { cwd: folderOf(scope), env: keywordsOnly(box) });
}
await embedAll(box);
const turnOf = new Map(box.sql("SELECT seq, source FROM entries") as [number, string][]);

const codingScopes = [...new Set(coding.turns.map(({ scope }) => scope))];
const suites: Record<string, Case[]> = {
  "LoCoMo questions: evidence injected": questionsOf(locomo),
  "beam-coding questions: evidence injected": questionsOf(coding),
  "Prompts after a remark: remark injected": questionsOf(remarks),
  "Routine prompts: anything injected": await routine("routine.txt"),
  "Routine prompts, held out: anything injected": await routine("routine-held-out.txt"),
  "Wordy routine prompts: anything injected": await routine("routine-wordy.txt"),
  "Wordy routine prompts, held out: anything injected": await routine("routine-wordy-held-out.txt"),
  "Routine prompts that name tools: anything injected": await routine("routine-with-tools.txt"),
  "Unrelated questions: anything injected": locomo.questions
    .filter((_, index) => index % 10 === 0)
    .map(({ query }, index) => ({
      scope: codingScopes[index % codingScopes.length] ?? "",
      prompt: query,
      relevant: [],
    })),
};

const table: Record<string, object> = {};
for (const [name, all] of Object.entries(suites)) {
  const cases = all.filter((_, index) => index % Number(values.every) === 0);
  console.error(`${name} (${cases.length})`);
  // A prompt hook never waits for a worker that is still starting.
  await box.json(["search", "warm up"]);
  const warm = await rate(cases, {}, Number(values.sample));
  table[name] = { prompts: cases.length, warm, "keywords only": await rate(cases, keywordsOnly(box), 0) };
}
console.table(table);

async function rate(cases: Case[], env: Record<string, string>, sample: number): Promise<string> {
  const counted: string[] = [];
  for (const { scope, prompt, relevant } of cases) {
    const session = crypto.randomUUID();
    const lines = await promptHook(box, { prompt, session, cwd: folderOf(scope), env });
    // A line can quote several turns.
    const { given } = readMarks(box.home, session);
    const isWanted = relevant.length === 0 || given.some((seq) => relevant.includes(turnOf.get(seq) ?? ""));
    const line = isWanted ? lines[0] : undefined;
    if (line) counted.push(`> ${prompt}\n  ${line}`);
  }
  const stride = Math.ceil(counted.length / sample);
  if (sample > 0) console.log(counted.filter((_, index) => index % stride === 0).join("\n"));
  return `${((100 * counted.length) / cases.length).toFixed(1)}%`;
}

function questionsOf({ questions }: EvalSet): Case[] {
  return questions.map(({ scope, query, relevant }) => ({ scope, prompt: query, relevant }));
}

/** Each prompt against each of the coding conversations. */
async function routine(file: string): Promise<Case[]> {
  const prompts = (await Bun.file(join(PROMPTS, file)).text()).trim().split("\n");
  return codingScopes.flatMap((scope) => prompts.map((prompt) => ({ scope, prompt, relevant: [] })));
}

/** A young project: things said once, each with a later question or task that needs it, mostly in other words. */
async function remarksSet(): Promise<EvalSet> {
  const pairs = await readJsonLines<{ said: string; prompt: string }>(join(PROMPTS, "recalled.jsonl"));
  const scope = "remarks";
  const rows = pairs.map((pair, index) => ({ ...pair, id: `${scope}/${index}` }));
  return {
    name: scope,
    turns: rows.map(({ id, said }) => ({ scope, id, text: said, time: null, session: id, speaker: "user" })),
    questions: rows.map(({ id, prompt }) => ({ scope, id, query: prompt, relevant: [id] })),
  };
}
