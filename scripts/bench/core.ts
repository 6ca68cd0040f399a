// Usage: ORT_DISABLE_TELEMETRY=1 bun scripts/bench/core.ts [--entries N] [--queries N] [--no-python]
import { join } from "node:path";
import { parseArgs } from "node:util";
import { $ } from "bun";
import { SETTINGS } from "../../src/base/setting-table.ts";
import { findModel } from "../../src/models/embed/models.ts";
import { EXECUTABLE } from "../../tests/support/sandbox.ts";
import { corpus, questions } from "./corpus.ts";
import { benchEmbedder, benchEmbedding } from "./embedding.ts";
import { connect, megabytes } from "./mcp-client.ts";
import { show } from "./report.ts";
import { benchScan } from "./scan.ts";
import { benchHome, fill, largeProject } from "./stores.ts";
import { race } from "./timing.ts";

const STARTS = 40;
const SAVES = 300;
const BACKLOG = 20_000;
/** Long enough for an idle process to collect its garbage. */
const REST_MS = 15_000;

const { values } = parseArgs({
  allowNegative: true,
  options: {
    entries: { type: "string", default: "100000" },
    queries: { type: "string", default: "400" },
    python: { type: "boolean", default: true },
  },
});
const size = Number(values.entries);
const blocks = corpus(size);
const queries = questions(blocks, Number(values.queries));

await using box = await benchHome();
await fill(box, largeProject(size));
const baseline = join(box.root, "baseline");
await $`${process.execPath} run build --entry ${join(import.meta.dir, "core-baseline.ts")} --outfile ${baseline}`.quiet();
const start = (...command: string[]): ReturnType<typeof connect> => connect({ command, cwd: box.cwd, env: box.env });

const started: AsyncDisposable[] = [];
const starts = await race(Array(STARTS).fill(0), {
  ours: async () => started.push(await start(EXECUTABLE, "serve")),
  empty: async () => started.push(await start(baseline)),
  stop: () => Promise.all(started.splice(0).map((server) => server[Symbol.asyncDispose]())),
});
show("start", { ours: starts.ours, empty: starts.empty, ratio: starts.ours.p50 / starts.empty.p50 });

// A fresh worker is measured, since the one that embedded the whole store is not typical.
await box.run(["worker", "--stop"]);
await using ours = await start(EXECUTABLE, "serve");
const embedder = await benchEmbedder(findModel(SETTINGS.model.fallback));
async function searches(measure: string): Promise<void> {
  const { search, embed } = await race(queries, {
    async search(query) {
      if ((await ours.call("search", { query })).includes("by keyword only")) throw new Error("The worker is cold.");
    },
    embed: embedder.embedQuery,
  });
  show(measure, { search, embed, ratio: search.p50 / embed.p50, tail: search.p95 / search.p50 });
}
for (const query of questions(blocks, 101)) await ours.call("search", { query });
await searches("search");
const { worker } = await box.json(["status"]);
function showMemory(moment: string): void {
  for (const [name, pid] of Object.entries({ serve: ours.pid, worker: worker.pid })) {
    show(`memory of ${name}, ${moment}`, { resident: megabytes([pid], "Rss"), private: megabytes([pid], "Anonymous") });
  }
}
showMemory("after the searches");
await Bun.sleep(REST_MS);
showMemory("at rest");

await using bare = await start(baseline, join(box.root, "bare.sqlite3"));
const saves = await race(
  questions(blocks, SAVES).map((words, index) => `Note ${index}: ${words}`),
  { ours: (text) => ours.call("remember", { text }), bare: (text) => bare.call("remember", { text }) },
);
show("remember", { ...saves, ratio: saves.ours.p50 / saves.bare.p50 });

if (values.python) {
  show("scan", await benchScan(box.home));
  show("embedding", await benchEmbedding());
}

await box.importLines(blocks.slice(0, BACKLOG).map(({ text }) => ({ text: `Again: ${text}` })));
await searches("search during embedding");
if ((await box.json(["status"])).pending === 0) throw new Error("The backlog ran out before the searches did.");
