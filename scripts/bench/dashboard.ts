// Usage: bun scripts/bench/dashboard.ts [--entries N] [--runs N] [--pictures FOLDER]
// The time from loading the page afresh until each panel shows its data. Help reads no store, and is the floor.
import { join } from "node:path";
import { parseArgs } from "node:util";
import { drawn, launchBrowser, newPage, serveDashboard } from "../../tests/dashboard/browser.ts";
import { pastConversations } from "../showcase.ts";
import { benchHome, fill, largeProject } from "./stores.ts";
import { millisecondsOf, percentile } from "./timing.ts";

const CONVERSATIONS = 300;
/** Notes that each cite a function, of which every third then changes. */
const CITING_NOTES = 600;
const QUESTION = encodeURIComponent("how do we set the default timeout for a request?");

const { values } = parseArgs({
  options: {
    entries: { type: "string", default: "100000" },
    runs: { type: "string", default: "7" },
    pictures: { type: "string" },
  },
});
const size = Number(values.entries);

/** Each view's address, and what has to be there for it to be of use. */
const VIEWS: Record<string, [address: string, ...selectors: string[]]> = {
  help: ["help", ".page h1"],
  overview: ["overview", ".brief", "[aria-label='Learnt fixes']", "[aria-label='Out of date'] .card"],
  memory: ["memory", ".row", ".detail .facts"],
  "memory, far page": [`memory?in=sessions&offset=${Math.floor(size * 0.8)}`, ".row", ".detail .facts"],
  "memory, search": [`memory?q=${QUESTION}`, ".row", ".detail .facts"],
  review: ["review", ".row", ".patch"],
  conversations: ["conversations", ".row", ".turns li"],
  query: [`query?q=${QUESTION}`, ".explanation"],
  graph: ["graph", ".side .facts", "canvas"],
  "graph, meaning": ["graph?view=meaning", "canvas"],
  usage: ["usage", ".tiles", "progress", "canvas"],
};

await using box = await benchHome();
const modules = (added: (index: number) => number): Record<string, string> =>
  Object.fromEntries(
    Array.from({ length: CITING_NOTES }, (_, index) => [
      `src/step-${index}.ts`,
      `export function runStep${index}(value: number): number {\n  return value + ${added(index)};\n}\n`,
    ]),
  );
box.commit(modules(() => 1));
await fill(box, largeProject(size));
const { call } = await box.mcp();
for (let index = 0; index < CITING_NOTES; index++) {
  await call("remember", { text: `\`runStep${index}\` in src/step-${index}.ts adds one.` });
}
box.commit(modules((index) => (index % 3 === 0 ? 2 : 1)));
await pastConversations(box, CONVERSATIONS);
console.log(`${(await box.json(["status", "--wait"])).entries} entries`);

await using dashboard = await serveDashboard(box);
await using browser = await launchBrowser();
const { page, faults } = await newPage(browser, dashboard.url);
const samples = new Map(Object.keys(VIEWS).map((name) => [name, [] as number[]]));
// Every load asks for the review queue, so the one that finds no verdict kept is timed apart, and first.
const first = await load("review");
for (let run = 0; run < Number(values.runs); run++) {
  for (const [name, times] of samples) {
    times.push(await load(name));
    if (values.pictures && run === 0) await page.screenshot({ path: join(values.pictures, `${name}.png`) });
  }
}
// The first load had the browser's start as a head start. This one finds the dashboard open, and has none.
box.commit(modules((index) => (index % 3 === 2 ? 1 : 2)));
const whileOpen = await load("review");
if (faults.length > 0) throw new Error(faults.join("\n"));

const floor = percentile(samples.get("help") ?? [], 0.5);
const summary = [...samples].map(([name, times]) => {
  const median = percentile(times, 0.5);
  const figures = { "median ms": Math.round(median), "worst ms": Math.round(Math.max(...times)) };
  return [name, { ...figures, "× help": Number((median / floor).toFixed(1)) }];
});
console.table(Object.fromEntries(summary));
for (const [when, time] of Object.entries({ "before `view` started": first, "while it ran": whileOpen })) {
  const figures = `${Math.round(time)} ms, ${(time / floor).toFixed(1)} × help`;
  console.log(`review, just after ${CITING_NOTES / 3} cited files changed ${when}: ${figures}`);
}

async function load(name: string): Promise<number> {
  const [address, ...selectors] = VIEWS[name] ?? [];
  await page.goto("about:blank");
  const time = await millisecondsOf(async () => {
    await page.goto(`${dashboard.url}#/${address}`, { waitUntil: "commit" });
    // Checked on every frame, where `waitForSelector` would back off.
    await page.waitForFunction((all) => all.every((each) => document.querySelector(each)), selectors);
    if (selectors.includes("canvas")) await drawn(page);
  });
  // What this load left the server doing must not be charged to the next.
  await page.waitForSelector("nav .badge");
  return time;
}
