// Usage: bun scripts/bench/peers.ts LOCOMO_FOLDER [--scopes N] [--only NAME,...] [--deja EXECUTABLE]
//
// Needs Linux, Node.js, uv, and a Python 3.12 whose SQLite loads extensions. Every server gets a fresh HOME for each
// conversation and no network. All are given the same "Speaker: text" through their own save tool, so Moorline knows
// as little of sessions and dates as the others.
//
// deja-vu is measured if --deja names it. To build it, check out b264ec7 of https://github.com/vshulcz/deja-vu and
// run `go build ./cmd/deja` there.
import { basename, dirname, resolve } from "node:path";
import { parseArgs } from "node:util";
import { readEvalSet } from "./eval-sets.ts";
import { CONTENDERS, dejaVu } from "./peers/contenders.ts";
import { installPeers } from "./peers/install.ts";
import { Trial } from "./peers/trial.ts";
import { show } from "./report.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { scopes: { type: "string", default: "5" }, only: { type: "string" }, deja: { type: "string" } },
});
if (!positionals[0]) throw new Error("Name the folder that holds LoCoMo's corpus.jsonl and queries.jsonl.");
const folder = resolve(positionals[0]);
const { turns, questions } = await readEvalSet(dirname(folder), basename(folder));
const scopes = [...new Set(turns.map(({ scope }) => scope))].slice(0, Number(values.scopes));
const contenders = { ...CONTENDERS, ...(values.deja && { "deja-vu": dejaVu(resolve(values.deja)) }) };
const names = values.only?.split(",") ?? Object.keys(contenders);
if (!names.every((name) => name in contenders)) {
  throw new Error(`--only takes ${Object.keys(CONTENDERS).join(", ")} and, with --deja, deja-vu.`);
}
if (names.some((name) => name !== "moorline" && name !== "deja-vu")) await installPeers();

for (const [name, contender] of Object.entries(contenders)) {
  if (!names.includes(name)) continue;
  const trial = new Trial(contender);
  try {
    for (const scope of scopes) {
      console.error(`${name}: ${scope}`);
      const inScope = (row: { scope: string }): boolean => row.scope === scope;
      await trial.run(turns.filter(inScope), questions.filter(inScope));
    }
    show(name, trial.figures());
  } catch (error) {
    show(name, { failed: String(error) });
    process.exitCode = 1;
  }
}
