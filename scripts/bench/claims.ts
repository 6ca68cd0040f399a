// Notes are saved on one release of four real packages and checked on a later one, against independent parsers.
// Usage: bun scripts/bench/claims.ts [--each 40] [--seed 1] [--only NAME] [--misses] [--no-overhead]
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { type Case, casesFor, FATES } from "./claims-notes.ts";
import { measureOverhead } from "./claims-overhead.ts";
import { PACKAGES, releaseOf } from "./claims-releases.ts";
import { benchHome } from "./stores.ts";
import { millisecondsOf, percentile } from "./timing.ts";

const { values: options } = parseArgs({
  allowNegative: true,
  options: {
    each: { type: "string", default: "40" },
    seed: { type: "string", default: "1" },
    only: { type: "string" },
    misses: { type: "boolean" },
    overhead: { type: "boolean", default: true },
  },
});
const packages = PACKAGES.filter(({ name }) => name === (options.only ?? name));
const cases = await casesFor(packages, Number(options.each), Number(options.seed));
await using box = await benchHome();

async function commitRelease(index: 0 | 1): Promise<void> {
  for (const pack of packages) {
    rmSync(join(box.cwd, pack.name), { recursive: true, force: true });
    cpSync(await releaseOf(pack, pack.versions[index]), join(box.cwd, pack.name), { recursive: true });
  }
  box.commit({});
}

await commitRelease(0);
const withoutModel = { env: { MOORLINE_MODELS: join(box.root, "no-models") } };
const { call } = await box.mcp([], withoutModel);
const saves: number[] = [];
for (const { text } of cases) saves.push(await millisecondsOf(() => call("remember", { text })));

await commitRelease(1);
const limits = ["--max-stale", "1000000", "--max-contradicted", "1000000"];
const checkMs = await millisecondsOf(() => box.json(["check", ...limits], withoutModel));
const verdicts = new Map<string, { status: string; reason: string | null }>();
for (let offset = 0; offset !== null; ) {
  const page = await box.json(["list", "--limit", "100", "--offset", String(offset)], withoutModel);
  for (const entry of page.entries) verdicts.set(entry.text, entry);
  offset = page.next_offset;
}

const statusOf = ({ text }: Case): string => verdicts.get(text)?.status ?? "lost";
const isFlagged = (each: Case): boolean => ["stale", "contradicted"].includes(statusOf(each));
const share = (some: Case[], test: (each: Case) => boolean): string => {
  const amount = some.filter(test).length;
  return `${amount}/${some.length} (${((100 * amount) / (some.length || 1)).toFixed(1)}%)`;
};
const groups = new Map([
  ...Map.groupBy(cases, ({ language }) => language),
  ["with namesakes", cases.filter(({ hasNamesakes }) => hasNamesakes)],
  ["all", cases],
]);
const rows = [...groups].map(([name, own]) => {
  const flagged = FATES.map((fate) => [
    fate,
    share(
      own.filter((each) => each.fate === fate),
      isFlagged,
    ),
  ]);
  return [name, { ...Object.fromEntries(flagged), unchecked: share(own, (each) => statusOf(each) === "unchecked") }];
});
console.log(
  `${cases.length} notes on ${box.git(["ls-files"]).split("\n").length} files. Flagged, by what became of their subject:`,
);
console.table(Object.fromEntries(rows));
console.log(
  `A save: p50 ${percentile(saves, 0.5).toFixed(0)} ms, p95 ${percentile(saves, 0.95).toFixed(0)} ms. The first check: ${(checkMs / 1000).toFixed(0)} s.`,
);

for (const each of options.misses ? cases : []) {
  const isRight = ["removed", "changed"].includes(each.fate) ? isFlagged(each) : statusOf(each) === "fresh";
  if (!isRight) console.log(`${each.fate} but ${statusOf(each)} (${verdicts.get(each.text)?.reason}): ${each.text}`);
}
if (options.overhead)
  await measureOverhead(
    box,
    cases.map(({ text }) => text),
  );
