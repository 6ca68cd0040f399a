// Usage: bun scripts/bench/recall.ts [--rerank] [--model NAME] [--runs FOLDER] SET...
//
// A SET is a folder with corpus.jsonl and queries.jsonl, a folder of those, or a LongMemEval JSON file. Everything goes
// through the executable's `import` and `search`. With --runs, the rankings are kept for another scorer.
import { join } from "node:path";
import { parseArgs } from "node:util";
import { importLinesOf, readEvalSets } from "./eval-sets.ts";
import { judgeSet } from "./relevance.ts";
import { show } from "./report.ts";
import { benchHome, fill } from "./stores.ts";
import { percentile } from "./timing.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { rerank: { type: "boolean" }, model: { type: "string" }, runs: { type: "string" } },
});
if (positionals.length === 0) throw new Error("Name an evaluation set, or a folder of them.");

for await (const set of readEvalSets(positionals)) {
  await using box = await benchHome({}, values.model);
  console.error(`${set.name}: importing ${set.turns.length} turns, then asking ${set.questions.length} questions`);
  await fill(box, importLinesOf(set));
  const rankings: string[][] = [];
  const milliseconds: number[] = [];
  const scores = await judgeSet(set, async (project, query, limit) => {
    const start = performance.now();
    const flags = ["--project", project, "--limit", String(limit), ...(values.rerank ? ["--rerank"] : [])];
    const { hits, reason, rerank_problem } = await box.json(["search", "-", ...flags], { stdin: query });
    milliseconds.push(performance.now() - start);
    if (reason ?? rerank_problem) console.error(`"${query}": ${reason ?? rerank_problem}`);
    const ranked = hits.map(({ source }: { source: string }) => source);
    rankings.push(ranked);
    return ranked;
  });
  show(set.name, { ...scores, processMs: percentile(milliseconds, 0.5) });
  const run = set.questions.map(({ id }, index) => `${JSON.stringify({ id, ranked: rankings[index] })}\n`);
  if (values.runs) await Bun.write(join(values.runs, `${set.name}.jsonl`), run.join(""));
}
