// What the graph adds to a save, a search and the worker, in a store of real paragraphs.
// Usage: bun scripts/bench/conflicts-cost.ts [NOTES] [FACTS]
import { Database } from "bun:sqlite";
import { join } from "node:path";
import { conflictsOf, conflictsOnSave } from "../../src/graph/conflicts.ts";
import { addFact } from "../../src/graph/facts.ts";
import { factsAbout } from "../../src/graph/facts-in-query.ts";
import { spreadOverLinks } from "../../src/graph/page-rank.ts";
import { entriesBySeq } from "../../src/memory/lookup.ts";
import { saveNote } from "../../src/memory/save.ts";
import { openStore } from "../../src/store/store.ts";
import { corpus, questions } from "./corpus.ts";
import { benchHome, fill } from "./stores.ts";
import { millisecondsOf, race } from "./timing.ts";

const [size = 10_000, facts = 100_000] = Bun.argv.slice(2).map(Number);
const ROUNDS = 300;

const all = corpus(size + ROUNDS);
const [notes, fresh] = [all.slice(0, size), all.slice(size)];
await using box = await benchHome();
await fill(
  box,
  notes.map((note) => ({ ...note, global: true })),
);
const relinking = await millisecondsOf(() => box.json(["graph", "rebuild", "--yes", "--wait"]));
console.log(
  `Linking took ${(relinking / size).toFixed(2)} ms a note and made ${box.sql("SELECT count(*) FROM auto_links")} links.`,
);

console.log(
  `Suspected among them: ${box
    .sql("SELECT count(*), kind FROM suspected_conflicts GROUP BY kind")
    .map((row) => row.join(" "))
    .join(", ")}.`,
);

using store = openStore(box.home, "write");
using bare = new Database(join(box.root, "bare.sqlite3"));
bare.run("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE notes (text TEXT)");
const asked = questions(notes, ROUNDS);
const rounds = [...fresh.keys()];
const hits = (round: number): number[] =>
  Array.from({ length: 20 }, (_, rank) => 1 + ((round * 31 + rank * 97) % size));
const saved: ReturnType<typeof saveNote>[] = [];
const withoutFacts = await race(rounds, {
  "bare durable insert": (round) => bare.run("INSERT INTO notes VALUES (?)", [fresh[round]?.text ?? ""]),
  "saving a note": (round) => saved.push(saveNote(store, { project: 0, text: fresh[round]?.text ?? "" })),
  "its conflicts": () => saved.splice(0).map(({ entry }) => conflictsOnSave(store, entry)),
  "conflicts of 10 hits": (round) => conflictsOf(store, entriesBySeq(store, hits(round).slice(0, 10))),
  "PageRank from 20 hits": (round) =>
    spreadOverLinks(store, new Map(hits(round).map((seq, rank) => [seq, 1 / (1 + rank / 5)]))),
  "facts in a query, none stored": (round) => factsAbout(store, [0], asked[round] ?? ""),
});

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
const withFacts = await race(asked, {
  [`facts in a query, ${facts} stored`]: (text: string) => factsAbout(store, [0], text),
});
const timings = Object.entries({ ...withoutFacts, ...withFacts });
console.table(timings.map(([step, { p50, p95 }]) => ({ step, "p50 ms": p50.toFixed(3), "p95 ms": p95.toFixed(3) })));
