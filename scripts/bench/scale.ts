// Usage: bun scripts/bench/scale.ts [--entries N] [--times N]
//
// Warm search over MCP in a store of real entries, beside the same in one several times its size. The added entries are
// synthetic: each joins the halves of two real ones, and its vector is the mean of theirs.
import { Database } from "bun:sqlite";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { packVectors, SCALE_BYTES } from "../../src/models/embed/quantise.ts";
import { EXECUTABLE, type Sandbox } from "../../tests/support/sandbox.ts";
import { corpus, questions } from "./corpus.ts";
import { type Connection, connect, megabytes } from "./mcp-client.ts";
import { show } from "./report.ts";
import { benchHome, fill, largeProject } from "./stores.ts";
import { millisecondsOf, race } from "./timing.ts";

const DIMENSIONS = 384;
const TURNS_PER_CONVERSATION = 100;
/** A prime, so that each round pairs every entry with another. */
const STRIDE = 7919;

const { values } = parseArgs({
  options: { entries: { type: "string", default: "100000" }, times: { type: "string", default: "10" } },
});
const size = Number(values.entries);
const times = Number(values.times);

async function grow(box: Sandbox): Promise<void> {
  await box.run(["worker", "--stop"]);
  using db = new Database(join(box.home, "memory.sqlite3"));
  db.run("PRAGMA busy_timeout = 60000");
  const real = db
    .query<{ text: string; model: string; data: Uint8Array }, []>(
      "SELECT text, model, data FROM entries JOIN vectors USING (hash) ORDER BY seq",
    )
    .all();
  const parentsOf = (index: number, round: number) =>
    [index, (index + round * STRIDE) % real.length].flatMap((place) => real[place] ?? []);
  for (let round = 1; round < times; round++) {
    console.error(`Adding round ${round} of ${times - 1}`);
    const lines = real.map((_, index) => ({
      text: parentsOf(index, round)
        .map(({ text }, half) => (half === 0 ? text.slice(0, text.length / 2) : text.slice(text.length / 2)))
        .join(" "),
      session: `round-${round}-${Math.floor(index / TURNS_PER_CONVERSATION)}`,
      source: String(index),
    }));
    await box.importLines(lines, [], { env: { MOORLINE_MODELS: join(box.root, "no-models") } });
    db.transaction(() => {
      const queued = db.query("SELECT hash, source FROM jobs JOIN entries ON entries.seq = target").values();
      for (const [hash, index] of queued as [number, string][]) {
        const parents = parentsOf(Number(index), round);
        const vector = packVectors([sumOf(parents.map(({ data }) => data))]);
        db.query("INSERT OR IGNORE INTO vectors VALUES (?, ?, ?)").run(hash, parents[0]?.model ?? "", vector);
      }
      db.run("DELETE FROM jobs");
    }).immediate();
  }
}

function sumOf(packed: Uint8Array[]): Float32Array {
  const sum = new Float32Array(DIMENSIONS);
  for (const { buffer, byteOffset } of packed) {
    new Int8Array(buffer, byteOffset + SCALE_BYTES, DIMENSIONS).forEach((code, place) => {
      sum[place] = (sum[place] ?? 0) + code;
    });
  }
  return sum;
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
