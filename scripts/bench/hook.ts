// The prompt hook's whole process, beside a compiled program that does one rare-word FTS5 lookup.
// Usage: bun scripts/bench/hook.ts [--entries N] [--prompts N]
import { Database } from "bun:sqlite";
import { symlinkSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { $ } from "bun";
import { storePath } from "../../src/store/db/store.ts";
import { socketPath } from "../../src/store/ipc/protocol.ts";
import { type Block, questions } from "./corpus.ts";
import { promptHook } from "./hook-call.ts";
import { benchHome, fill, largeProject } from "./stores.ts";
import { race } from "./timing.ts";

const { values } = parseArgs({
  options: { entries: { type: "string", default: "100000" }, prompts: { type: "string", default: "200" } },
});
const blocks = largeProject(Number(values.entries)) as Block[];
const prompts = questions(blocks, Number(values.prompts));

// With the default budget, a busy machine would show as silence rather than as time.
await using box = await benchHome({ MOORLINE_PROMPT_BUDGET_MS: "10000" });
box.commit({ "README.md": "A project.\n" });
await fill(box, blocks);

const baseline = join(box.root, "baseline");
const store = join(box.root, "baseline.sqlite3");
const scripts = join(import.meta.dir, "..");
await $`${process.execPath} ${scripts}/build.ts --entry ${scripts}/bench/hook-baseline.ts --outfile ${baseline}`.quiet();
const rareWords = indexPlainly();

// The same store, behind the dead socket that a killed worker leaves. A prompt hook starts no other in its place.
const coldHome = join(box.root, "cold");
await Bun.write(socketPath(coldHome), "");
symlinkSync(storePath(box.home), storePath(coldHome));

let answered = 0;
const contenders = {
  "one FTS5 lookup": async ({ word }: Input) => {
    const stdin = new Blob([JSON.stringify({ store, word })]);
    const child = Bun.spawn([baseline], { cwd: box.cwd, env: box.env, stdin, stderr: "pipe" });
    const [found] = await Promise.all([child.stdout.json(), child.exited]);
    if (found.length === 0) throw new Error(`The baseline did not find ${word}.`);
  },
  "hook, warm worker": async ({ prompt }: Input) => {
    if ((await promptHook(box, { prompt })).length > 0) answered++;
  },
  "hook, no worker": ({ prompt }: Input) => promptHook(box, { prompt, env: { MOORLINE_HOME: coldHome } }),
  'hook, "ok"': () => promptHook(box, { prompt: "ok" }),
  // Codex has no event for a failure, so this one follows every command.
  "hook, after a command that succeeded": () => {
    const call = { tool_name: "Bash", tool_input: { command: "ls" }, tool_response: "README.md\n" };
    const payload = { hook_event_name: "PostToolUse", session_id: "bench", cwd: box.cwd, ...call };
    return box.run(["hook", "--client", "codex"], { stdin: JSON.stringify(payload) });
  },
};
type Input = { prompt: string; word: string | undefined };
const inputs = prompts.map((prompt, index) => ({ prompt, word: rareWords[index % rareWords.length] }));

// The first search loads the vectors, and the first runs fill the page cache.
await box.json(["search", "warm up"]);
await race(inputs.slice(0, 5), contenders);
answered = 0;
const times = await race(inputs, contenders);
const rows = Object.entries(times).map(([name, { p50, p95 }]) => [
  name,
  { "p50 ms": p50.toFixed(1), "p95 ms": p95.toFixed(1), "p95 ratio": (p95 / times["one FTS5 lookup"].p95).toFixed(2) },
]);
console.table(Object.fromEntries(rows));
console.log(`${blocks.length} entries. The warm hook injected something for ${answered} of ${prompts.length} prompts.`);

// With the default budget, which an empty variable restores.
const answeredAt = async (): Promise<boolean[]> => {
  const answers: boolean[] = [];
  for (const prompt of prompts)
    answers.push((await promptHook(box, { prompt, env: { MOORLINE_PROMPT_BUDGET_MS: "" } })).length > 0);
  return answers;
};
const whenIdle = await answeredAt();
const spinners = Array.from({ length: availableParallelism() }, () => Bun.spawn(["sh", "-c", "while :; do :; done"]));
const whenBusy = await answeredAt().finally(() => {
  for (const spinner of spinners) spinner.kill();
});
const kept = whenBusy.filter((isAnswered, index) => isAnswered && whenIdle[index]).length;
console.log(
  `With every core busy it still injected for ${kept} of the ${whenIdle.filter(Boolean).length} that it did when idle.`,
);

/** Puts the same texts into an ordinary FTS5 table, and gives words that few of them have. */
function indexPlainly(): string[] {
  using db = new Database(store, { create: true });
  db.run("CREATE VIRTUAL TABLE blocks USING fts5 (text); CREATE VIRTUAL TABLE words USING fts5vocab (blocks, row)");
  const insert = db.query("INSERT INTO blocks VALUES (?)");
  db.transaction(() => {
    for (const { text } of blocks) insert.run(text);
  })();
  const sql =
    "SELECT term FROM words WHERE doc BETWEEN 3 AND 10 AND term NOT GLOB '*[^a-z]*' ORDER BY length(term) DESC";
  return db.query(`${sql} LIMIT ${prompts.length}`).values().flat() as string[];
}
