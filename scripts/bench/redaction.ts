// What redaction misses, what it removes from ordinary conversations, and how fast it is.
// Usage: bun scripts/bench/redaction.ts SAMPLES FOLDER [--against OTHER_SECRETS_TS] [--list]
// SAMPLES is a file like tests/redact/samples.txt, and FOLDER holds transcripts in JSON Lines, at any depth.
// `--list` prints each miss and each distinct hit.
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { redactSecrets } from "../../src/base/redact/secrets.ts";
import { type Planted, readSamples } from "../../tests/redact/shapes.ts";
import { show } from "./report.ts";
import { race } from "./timing.ts";

type Redact = (text: string) => { text: string };

const ROUNDS = 7;
const MARKER = /\[redacted [\w-]+\]/;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { against: { type: "string" }, list: { type: "boolean" } },
});
const [samples, folder] = positionals;
if (!samples || !folder) throw new Error("Give a file of samples and a folder of transcripts.");

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

async function readStrings(cwd: string): Promise<string[]> {
  const paths = await Array.fromAsync(new Bun.Glob("**/*.jsonl").scan({ cwd, absolute: true }));
  const files = await Promise.all(paths.map((path) => Bun.file(path).text()));
  return files.flatMap((file) => stringsIn(Bun.JSONL.parse(file)));
}

/** A credential counts as missed if any four characters of it remain, as written or inside a JSON string. */
function isMissed(redact: Redact, { frame, secret }: Planted): boolean {
  const pieces = Array.from({ length: secret.length - 3 }, (_, index) => secret.slice(index, index + 4));
  const text = frame.replace("§", () => secret);
  return [text, JSON.stringify({ output: text })].some((written) => {
    const left = redact(written).text.split(MARKER).join("\n");
    return pieces.some((piece) => left.includes(piece) && !frame.includes(piece));
  });
}

/** Each removed value with the words before it. What was kept between the markers shows where the values were. */
function hitsIn(redact: Redact, given: string): string[] {
  const { text } = redact(given);
  if (text === given) return [];
  let read = 0;
  const kept = text.split(MARKER);
  return kept.slice(0, -1).map((piece) => {
    read = given.indexOf(piece, read) + piece.length;
    const [value] = given.slice(read, read + 60).split("\n");
    return `${piece.slice(-50).split("\n").at(-1)?.trimStart()}»${value}`;
  });
}

function report(measure: string, wrong: string[], of: number): void {
  const distinct = new Set(wrong);
  console.log(`${measure}: ${wrong.length} of ${of}, ${distinct.size} distinct`);
  if (options.list) for (const text of distinct) console.log(`  ${JSON.stringify(text)}`);
}

const strings = await readStrings(folder);
const megabytes = strings.reduce((sum, text) => sum + Buffer.byteLength(text), 0) / 1e6;
const builds: Record<string, Redact> = { ours: redactSecrets };
if (options.against) builds.other = (await import(resolve(options.against))).redactSecrets;
const { credentials, ordinary } = readSamples(samples);

for (const [build, redact] of Object.entries(builds)) {
  const missed = credentials.filter((each) => isMissed(redact, each));
  const texts = missed.map(({ frame, secret }) => frame.replace("§", () => secret));
  report(`${build}, credentials missed`, texts, credentials.length);
  const changed = ordinary.filter((text) => redact(text).text !== text);
  report(`${build}, ordinary texts changed`, changed, ordinary.length);
  const hits = strings.flatMap((text) => hitsIn(redact, text));
  report(`${build}, redactions in the transcripts' strings`, hits, strings.length);
}

const scans = Object.entries(builds).map(([build, redact]) => [build, () => strings.map((text) => redact(text))]);
const times = await race(Array.from({ length: ROUNDS }), Object.fromEntries(scans));
for (const [build, { p50 }] of Object.entries(times)) show(build, { megabytes, mbPerSecond: megabytes / (p50 / 1000) });
