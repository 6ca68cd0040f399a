// Usage: bun scripts/bench/backfill.ts [--megabytes 1000] [--chat]
// Backfills generated transcripts of both clients, beside a program that only parses the same lines.
import { parseArgs } from "node:util";
import { ClaudeTranscript, CodexTranscript } from "../../tests/support/transcripts.ts";
import { corpus } from "./corpus.ts";
import { benchHome } from "./stores.ts";

const NEEDLE = "The aardwolf comes last.";
const PARSE_ONLY = `for (const path of new Bun.Glob("**/*.jsonl").scanSync({ dot: true }))
  for (const line of (await Bun.file(path).text()).split("\\n")) if (line) JSON.parse(line);`;
/** Prompts to a conversation, taken in turn: most are short, and a few run to tens of megabytes. */
const LENGTHS = [2, 5, 3, 12, 1, 40, 6, 4, 20, 400];

const { values } = parseArgs({
  options: {
    megabytes: { type: "string", default: "1000" },
    chat: { type: "boolean", default: false },
    "write-into": { type: "string" },
  },
});

/** A coding turn is mostly tool output. With `--chat` there are no tools, so far more of a file is indexed. */
function writeTranscripts(home: string): void {
  const blocks = corpus(40_000).map(({ text }) => text);
  let taken = 0;
  const prose = (paragraphs: number): string =>
    Array.from({ length: paragraphs }, () => blocks[(taken++ * 7919) % blocks.length]).join("\n\n");
  const bytes = { claude: 0, codex: 0 };
  for (let index = 0; bytes.claude + bytes.codex < Number(values.megabytes) * 1e6; index++) {
    const built = new (bytes.claude <= bytes.codex ? ClaudeTranscript : CodexTranscript)({ cwd: home });
    for (let turn = 0; turn < (LENGTHS[index % LENGTHS.length] ?? 1); turn++) {
      built.user(prose(1 + (turn % 2)));
      for (let step = 0; step < (values.chat ? 0 : 6); step++) {
        if (step % 3 === 0) built.assistant(prose(1));
        if (step % 3 === 2) built.edit(`${home}/src/module-${(turn + step) % 50}.ts`);
        else built.command(`rg -n term${taken} src`, prose(4 + 6 * step), taken % 9 === 0 ? 1 : 0);
      }
      built.assistant(prose(3 + (turn % 5)));
    }
    if (index === 0) built.user(NEEDLE);
    bytes[built.client] += Bun.file(built.save(home)).size;
  }
  console.log(JSON.stringify(bytes));
}

// In a process of its own, since a child's peak memory starts from its parent's.
if (values["write-into"]) {
  writeTranscripts(values["write-into"]);
  process.exit(0);
}
await using box = await benchHome();
const writer = Bun.spawn([process.execPath, import.meta.path, ...process.argv.slice(2), "--write-into", box.userHome]);
const bytes = (await new Response(writer.stdout).json()) as { claude: number; codex: number };

async function measure(name: string, size: number, child: Bun.Subprocess): Promise<object> {
  const start = performance.now();
  if ((await child.exited) !== 0) throw new Error(`${name} failed`);
  const seconds = (performance.now() - start) / 1000;
  const { cpuTime, maxRSS } = child.resourceUsage() as Bun.ResourceUsage;
  return {
    name,
    MB: Math.round(size / 1e6),
    "MB/s": Math.round(size / 1e5 / seconds) / 10,
    "MB/s of CPU": Math.round((10 * size) / Number(cpuTime.total)) / 10,
    "peak MB": Math.round(maxRSS / 1e6),
  };
}

// With no model, nothing is embedded meanwhile: this measures the time until keywords find everything.
const env = { MOORLINE_MODELS: `${box.root}/no-models` };
const parser = (): Bun.Subprocess => Bun.spawn([process.execPath, "-e", PARSE_ONLY], { cwd: box.userHome });
console.table([
  await measure("JSON.parse alone", bytes.claude + bytes.codex, parser()),
  await measure("import --from claude", bytes.claude, box.spawn(["import", "--from", "claude"], { env })),
  await measure("import --from codex", bytes.codex, box.spawn(["import", "--from", "codex"], { env })),
]);
if (!(await box.found("aardwolf", ["--all-projects"], { env })).includes(NEEDLE))
  throw new Error("A message was lost.");
const [[messages, text] = []] = box.sql("SELECT count(*), sum(length(text)) FROM entries WHERE kind = 'message'");
const [[archive] = []] = box.sql("SELECT sum(length(zstd)) FROM archive");
const megabytes = (amount: unknown): string => `${(Number(amount) / 1e6).toFixed(1)} MB`;
console.log(`${messages} messages with ${megabytes(text)} of text; archive ${megabytes(archive)}`);
console.log(`store ${megabytes(Bun.file(`${box.home}/memory.sqlite3`).size)}`);
