// Usage: bun scripts/bench/index-tree.ts SOURCE_FOLDER [--files 5000]
// Commits that many files of a real tree, indexes them while another process saves notes, then races `git status`.
import { cpSync, statSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { skipReasonByName } from "../../src/knowledge/code/file-rules.ts";
import { languageOf } from "../../src/knowledge/code/parse/languages.ts";
import { benchHome } from "./stores.ts";
import { millisecondsOf, percentile, race } from "./timing.ts";

const RERUNS = 30;
const SAVE_EVERY_MS = 250;

const { values, positionals } = parseArgs({
  options: { files: { type: "string", default: "5000" } },
  allowPositionals: true,
});
const [source] = positionals;
if (!source) throw new Error("Give a folder of source code, such as the `src` of a Go installation.");

const wanted = Number(values.files);
const all = [...new Bun.Glob("**").scanSync(source)]
  .filter((path) => languageOf(path) && !skipReasonByName(path, statSync(join(source, path)).size))
  .sort();
if (all.length < wanted) throw new Error(`${source} has only ${all.length} source files.`);
const paths = Array.from({ length: wanted }, (_, index) => all[Math.floor((index * all.length) / wanted)] ?? "");

// Without a model nothing is embedded, which would go on long after the keywords are ready.
await using box = await benchHome({ MOORLINE_MODELS: "/nonexistent" });
for (const path of paths) cpSync(join(source, path), join(box.cwd, path));
box.commit({});

const { call } = await box.mcp();
let saved = 0;
const save = (): Promise<number> => millisecondsOf(() => call("remember", { text: `Note number ${saved++}` }));
const savesAlone: number[] = [];
while (saved < 30) savesAlone.push(await save());

const start = performance.now();
const indexing = box.spawn(["index", "--json"]);
const ended = indexing.exited.then(() => performance.now());
const savesMeanwhile: number[] = [];
while (indexing.exitCode === null && indexing.signalCode === null) {
  savesMeanwhile.push(await save());
  await Bun.sleep(SAVE_EVERY_MS);
}
if (indexing.exitCode !== 0) throw new Error(await indexing.stderr.text());
const { files } = await indexing.stdout.json();
const seconds = ((await ended) - start) / 1000;
const cpuSeconds = Number(indexing.resourceUsage()?.cpuTime.total) / 1e6;

const { index, git } = await race(Array.from({ length: RERUNS }), {
  index: () => box.json(["index"]),
  git: () => box.git(["status"]),
});

const megabytes = paths.reduce((sum, path) => sum + statSync(join(source, path)).size, 0) / 1e6;
const spread = (times: number[]): string =>
  [0.5, 0.95, 1].map((share) => percentile(times, share).toFixed(0)).join(" / ");
console.table({
  tree: `${wanted} files, ${megabytes.toFixed(0)} MB, ${files} of them indexed`,
  "keywords ready": `${seconds.toFixed(1)} s, using ${cpuSeconds.toFixed(1)} s of CPU`,
  "re-run, median": `${index.p50.toFixed(0)} ms, ${(index.p50 / git.p50).toFixed(1)}x git status (${git.p50.toFixed(0)} ms)`,
  "save alone, p50 / p95 / max": `${spread(savesAlone)} ms`,
  "save during the index": `${spread(savesMeanwhile)} ms`,
});
