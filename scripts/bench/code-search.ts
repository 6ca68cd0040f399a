// Usage: bun scripts/bench/code-search.ts EVAL_FOLDER [--keywords] [--misses]
// Ranks files for the queries of the Semble benchmark, in the source folders of six released packages.
import { cpSync, existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { $ } from "bun";
import { type Question, readJsonLines } from "./eval-sets.ts";
import { benchHome, embedAll } from "./stores.ts";

const CACHE = join(import.meta.dir, "../../.cache/code-search");
const PACKAGES = [
  { scope: "aiohttp", pip: "aiohttp==3.14.5", folder: "aiohttp" },
  { scope: "httpx", pip: "httpx==0.29.0", folder: "httpx" },
  { scope: "pydantic", pip: "pydantic==2.14.4", folder: "pydantic" },
  { scope: "starlette", pip: "starlette==1.11.2", folder: "starlette" },
  { scope: "axios", npm: "axios@1.23.0", folder: "lib" },
  { scope: "redux", npm: "redux@5.0.1", folder: "src" },
];

type CodeQuestion = Question & { category: string };
/** For each question, paths from its package's root, best first and with repeats. */
type Rankings = string[][];

async function fetchPackages(): Promise<void> {
  for (const { scope, pip, npm } of PACKAGES) {
    const target = join(CACHE, scope);
    if (existsSync(target)) continue;
    if (pip) await $`python3 -m pip install --quiet --no-deps --no-compile --target ${target} ${pip} 1>&2`;
    else {
      const archive = (await $`npm pack --silent --pack-destination ${CACHE} ${npm}`.text()).trim();
      await $`mkdir ${target} && tar -xzf ${join(CACHE, archive)} -C ${target} --strip-components 1`;
    }
  }
}

async function rankWithMoorline(questions: CodeQuestion[], withModel: boolean): Promise<Rankings> {
  await using box = await benchHome();
  const noModel = { MOORLINE_MODELS: join(box.root, "no-models") };
  for (const { scope, folder } of PACKAGES) {
    cpSync(join(CACHE, scope, folder), join(box.root, scope, folder), { recursive: true });
    await box.json(["index"], { cwd: join(box.root, scope), env: noModel });
  }
  if (withModel) await embedAll(box);
  const rankings: Rankings = [];
  for (const { scope, query } of questions) {
    const options = { cwd: join(box.root, scope), env: withModel ? {} : noModel };
    const { semantic, hits } = await box.json(["search", query, "--in", "code", "--limit", "100"], options);
    if (semantic !== withModel) throw new Error(`The worker did not answer ${JSON.stringify(query)}.`);
    rankings.push(hits.map(({ source }: { source: string }) => source));
  }
  return rankings;
}

/** A file ranks where its best chunk does. */
function ndcgAt10({ scope, relevant }: CodeQuestion, ranking: string[] = []): number {
  const gain = (rank: number): number => 1 / Math.log2(rank + 2);
  const files = [...new Set(ranking)].slice(0, 10);
  const reached = files.reduce((sum, path, rank) => sum + (relevant.includes(`${scope}/${path}`) ? gain(rank) : 0), 0);
  return reached / relevant.slice(0, 10).reduce((sum, _, rank) => sum + gain(rank), 0);
}

function summary(questions: CodeQuestion[], rankings: Rankings): Record<string, string> {
  const scored = questions.map((question, index) => ({ ...question, score: ndcgAt10(question, rankings[index]) }));
  const groups = {
    all: scored,
    ...Object.groupBy(scored, ({ category }) => category),
    ...Object.groupBy(scored, ({ scope }) => scope),
  };
  const mean = (group: typeof scored): number => group.reduce((sum, { score }) => sum + score, 0) / group.length;
  return Object.fromEntries(Object.entries(groups).map(([name, group]) => [name, mean(group).toFixed(3)]));
}

const { values, positionals } = parseArgs({
  options: { keywords: { type: "boolean" }, misses: { type: "boolean" } },
  allowPositionals: true,
});
if (!positionals[0]) throw new Error("Give the folder that holds code/queries.jsonl.");
mkdirSync(CACHE, { recursive: true });
await fetchPackages();
const all = await readJsonLines<CodeQuestion>(join(positionals[0], "code/queries.jsonl"));
const questions = all
  .map((question) => ({ ...question, relevant: question.relevant.filter((path) => existsSync(join(CACHE, path))) }))
  .filter(({ relevant }) => relevant.length > 0);

const ours = await rankWithMoorline(questions, true);
const rows: Record<string, Rankings> = { moorline: ours };
if (values.keywords) rows["moorline, no model"] = await rankWithMoorline(questions, false);
console.log(`nDCG@10 over the ${questions.length} of ${all.length} queries whose files these releases have`);
console.table(Object.fromEntries(Object.entries(rows).map(([name, row]) => [name, summary(questions, row)])));
for (const [index, question] of values.misses ? questions.entries() : []) {
  if (ndcgAt10(question, ours[index]) >= 0.6) continue;
  console.log(`${question.query}\n  wanted ${question.relevant}\n  got ${[...new Set(ours[index])].slice(0, 4)}`);
}
