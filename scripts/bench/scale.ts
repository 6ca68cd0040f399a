// Usage: bun scripts/bench/scale.ts [--entries N] [--times N]
//
// Warm search over MCP in a store of real entries, beside the same in one several times its size. The added entries are
// synthetic: each joins the halves of two real ones.
import { parseArgs } from "node:util";
import { EXECUTABLE, type Sandbox } from "../../tests/support/sandbox.ts";
import { corpus, questions } from "./corpus.ts";
import { type Connection, connect, megabytes } from "./mcp-client.ts";
import { show } from "./report.ts";
import { benchHome, fill, largeProject } from "./stores.ts";
import { millisecondsOf, race } from "./timing.ts";

const TURNS_PER_CONVERSATION = 100;
/** A prime, so that each round pairs every entry with another. */
const STRIDE = 7919;

const { values } = parseArgs({
  options: { entries: { type: "string", default: "100000" }, times: { type: "string", default: "10" } },
});
const size = Number(values.entries);
const times = Number(values.times);

/** Each round adds as many entries, so their times show whether a larger store is slower to add to. */
async function grow(box: Sandbox): Promise<void> {
  const real = corpus(size).map(({ text }) => text);
  for (let round = 1; round < times; round++) {
    const lines = real.map((text, index) => {
      const other = real[(index + round * STRIDE) % real.length] ?? "";
      const session = `round-${round}-${Math.floor(index / TURNS_PER_CONVERSATION)}`;
      return { text: `${text.slice(0, text.length / 2)} ${other.slice(other.length / 2)}`, session };
    });
    show("import and embed", { round, ms: await millisecondsOf(() => box.importLines(lines, ["--wait"])) });
  }
  const { pid } = (await box.json(["status"])).worker;
  show("memory of the worker that embedded them", { resident: megabytes([pid], "Rss") });
}

const isByMeaning = async (server: Connection, query: string): Promise<boolean> =>
  !(await server.call("search", { query })).includes("by keyword only");

async function warmServer(box: Sandbox): Promise<Connection> {
  await box.run(["worker", "--stop"]);
  const server = await connect({ command: [EXECUTABLE, "serve"], cwd: box.cwd, env: box.env });
  const coldMs = await millisecondsOf(async () => {
    while (!(await isByMeaning(server, "warm up")));
  });
  show("first search by meaning", { entries: (await box.json(["status"])).entries, coldMs });
  return server;
}

await using small = await benchHome({ MOORLINE_IDLE_SECONDS: "3600" });
await using large = await benchHome({ MOORLINE_IDLE_SECONDS: "3600" });
for (const box of [small, large]) await fill(box, largeProject(size));
await grow(large);
await using smallServer = await warmServer(small);
await using largeServer = await warmServer(large);
const search = (server: Connection) => async (query: string) => {
  if (!(await isByMeaning(server, query))) throw new Error("The worker did not answer.");
};
const contenders = { small: search(smallServer), large: search(largeServer) };
await race(questions(corpus(size), 101), contenders);
const searches = await race(questions(corpus(size), 400), contenders);
show("search", { ...searches, ratio: searches.large.p50 / searches.small.p50 });
const { pid } = (await large.json(["status"])).worker;
show("memory of the large store's worker", {
  resident: megabytes([pid], "Rss"),
  private: megabytes([pid], "Anonymous"),
});
