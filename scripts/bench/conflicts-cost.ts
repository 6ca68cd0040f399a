// The CPU time that the graph adds to the worker, a save and a search, in a store of real paragraphs. Linux only.
// Usage: bun scripts/bench/conflicts-cost.ts [NOTES] [FACTS]
import { readFileSync } from "node:fs";
import { conflictsOf, conflictsOnSave } from "../../src/knowledge/graph/conflicts.ts";
import { addFact } from "../../src/knowledge/graph/facts.ts";
import { factsAbout } from "../../src/knowledge/graph/facts-in-query.ts";
import { spreadOverLinks } from "../../src/knowledge/graph/page-rank.ts";
import { openStore } from "../../src/store/db/store.ts";
import { saveNote } from "../../src/store/entries/save.ts";
import { corpus, questions } from "./corpus.ts";
import { benchHome, fill } from "./stores.ts";

const [size = 10_000, facts = 100_000] = Bun.argv.slice(2).map(Number);
const ROUNDS = 300;
const MS_PER_TICK = 10;

const blocks = corpus(size + 2 * ROUNDS).map((block) => ({ ...block, global: true }));
const notes = blocks.slice(0, size);
const toEmbed = blocks.slice(size, -ROUNDS);
const toSave = blocks.slice(-ROUNDS);
const costs: Record<string, string> = {};
await using box = await benchHome();
await fill(box, notes);
console.table(box.sql("SELECT kind, count(*) FROM suspected_conflicts GROUP BY kind"));

async function inWorker(step: string, amount: number, action: () => Promise<unknown>): Promise<void> {
  const { pid } = (await box.json(["status"])).worker;
  const ticks = (): number =>
    Math.sumPrecise(readFileSync(`/proc/${pid}/stat`, "utf8").split(" ").slice(13, 15).map(Number));
  const before = ticks();
  await action();
  costs[step] = (((ticks() - before) * MS_PER_TICK) / amount).toFixed(2);
}

function here<Input, Output>(step: string, inputs: Input[], action: (input: Input) => Output): Output[] {
  const before = process.cpuUsage();
  const outputs = inputs.map(action);
  const { user, system } = process.cpuUsage(before);
  costs[step] = ((user + system) / 1000 / inputs.length).toFixed(3);
  return outputs;
}

await inWorker("linking a note", size, () => box.json(["graph", "rebuild", "--yes", "--wait"]));
await inWorker("embedding and linking a note", ROUNDS, () => box.importLines(toEmbed, ["--wait"]));

using store = openStore(box.home, "write");
const saved = here("saving a note", toSave, ({ text }) => saveNote(store, { project: 0, text }).entry);
here("looking for its conflicts", saved, (entry) => conflictsOnSave(store, entry));

const hits = saved.map((_, round) => Array.from({ length: 10 }, (_, rank) => 1 + ((round * 31 + rank * 97) % size)));
here("conflicts of 10 hits", hits, (seqs) =>
  conflictsOf(
    store,
    seqs.map((seq) => ({ seq, kind: "note" })),
  ),
);
here("PageRank from 10 hits", hits, (seqs) =>
  spreadOverLinks(store, new Map(seqs.map((seq, rank) => [seq, 1 / (1 + rank)]))),
);

const asked = questions(notes, ROUNDS);
here("facts in a query, none stored", asked, (text) => factsAbout(store, [0], text));
// Names are drawn as words occur in the notes, so common words are hubs and most queries name several.
const words = notes.flatMap(({ text }) => text.match(/\p{L}{4,30}/gu) ?? []);
store.write(() => {
  for (let index = 0; index < facts; index++) {
    addFact(store, {
      project: 0,
      subject: words[index % words.length] ?? "",
      predicate: "has",
      object: `part ${index}`,
    });
  }
});
here(`facts in a query, ${facts} stored`, asked, (text) => factsAbout(store, [0], text));
console.table(Object.entries(costs).map(([step, cost]) => ({ step, "mean CPU ms": cost })));
