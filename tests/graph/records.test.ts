import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { addFact, deleteFact, factById } from "../../src/knowledge/graph/facts.ts";
import { factsAbout } from "../../src/knowledge/graph/facts-in-query.ts";
import { addLink, linksOf } from "../../src/knowledge/graph/links.ts";
import { spreadOverLinks } from "../../src/knowledge/graph/page-rank.ts";
import { openStore } from "../../src/store/db/store.ts";
import { ARCHIVE, editEntry } from "../../src/store/entries/edit.ts";
import { deleteEntries, insertEntries } from "../../src/store/entries/rows.ts";
import { tempFolder } from "../support/temp.ts";

function storeWith(...texts: string[]) {
  const store = openStore(tempFolder(), "write");
  const notes = store.write(() =>
    insertEntries(
      store,
      texts.map((text) => ({ project: 0, kind: "note", text })),
    ),
  );
  return { store, notes, [Symbol.dispose]: () => store.close() };
}

test("records of a link or a fact converge in any order of arrival", () => {
  using made = storeWith("A", "B");
  const { store, notes } = made;
  const record = fc.record({
    id: fc.constantFrom("aa", "bb"),
    updated_at: fc.integer({ min: 1, max: 3 }),
    removed: fc.boolean(),
    weight: fc.constantFrom(0.5, 1),
    author: fc.constantFrom("claude", "codex"),
    flipped: fc.boolean(),
  });
  const outcomeOf = (records) => {
    store.db.run("DELETE FROM links; DELETE FROM facts; DELETE FROM tombstones");
    for (const { flipped, ...fields } of records) {
      const [source, target] = flipped ? notes.toReversed() : notes;
      addLink(store, { source, target, type: "related", reason: null, created_at: 1, ...fields });
      const { updated_at, removed, weight: confidence } = fields;
      const triple = { id: "cc", project: 0, subject: "a", predicate: "is", object: "b", created_at: 1, valid_from: 1 };
      addFact(store, { ...triple, updated_at, confidence, valid_to: removed ? 2 : null });
    }
    return [linksOf(store, notes[0], { removed: true }), { ...factById(store, "cc"), seq: 0 }];
  };
  const converges = fc.property(fc.array(record, { minLength: 2, maxLength: 5 }), (records) => {
    expect(outcomeOf(records.toReversed())).toEqual(outcomeOf(records));
  });
  store.write(() => fc.assert(converges, { seed: 5, numRuns: 200 }));
});

test("a purged fact cannot be brought back by its record", () => {
  using made = storeWith();
  const record = { id: "cc", project: 0, subject: "a", predicate: "is", object: "b" };
  addFact(made.store, record);
  deleteFact(made.store, record.id);
  expect(addFact(made.store, record).outcome).toBe("purged");
});

test("a fact outlives a supporting entry that goes without a purge", () => {
  using made = storeWith("Evidence");
  const { store, notes } = made;
  addFact(store, { id: "cc", project: 0, subject: "a", predicate: "is", object: "b", entry: notes[0].seq });
  store.write(() => deleteEntries(store, notes));
  expect(factById(store, "cc")).toMatchObject({ object: "b", entry: null });
});

test.each([
  ["auth-service", "why is AuthService slow?", true],
  ["Café Núñez", "the cafe nunez's menu", true],
  ["東京", "東京は雨ですか", true],
  ["서울", "서울에서 만나요", true],
  ["Москва", "что в Москве", true],
  ["القاهرة", "أين القاهرة الآن", true],
  ["C++", "is C++ allowed", true],
  ["C++", "is C allowed", false],
  ["Node 1.2", "node 12 is out", false],
  ["art", "start the party", false],
  ["it", "is it done", false],
])("%j in %j: %p", (subject, text, isNamed) => {
  using made = storeWith();
  addFact(made.store, { project: 0, subject, predicate: "has", object: "something" });
  expect(factsAbout(made.store, [0], text).length > 0).toBe(isNamed);
});

test("a query gets only current facts of its projects, and a hub does not crowd out another name", () => {
  using made = storeWith("Evidence");
  const { store, notes } = made;
  const add = (subject, object, more = {}) =>
    addFact(store, { project: 0, subject, predicate: "has", object, ...more });
  store.write(() => {
    add("rare", "kept");
    add("rare", "ended", { valid_to: 1 });
    add("rare", "planned", { valid_from: Date.now() + 1e9 });
    add("rare", "elsewhere", { project: 7 });
    add("rare", "unsupported", { entry: notes[0].seq });
    for (let part = 0; part < 300; part++) add("hubbub", `part ${part}`);
  });
  editEntry(store, notes[0], { ...ARCHIVE, author: null });
  const facts = factsAbout(store, [0], "hubbub and rare");
  expect(facts).toHaveLength(50);
  expect(facts.filter(({ subject }) => subject === "rare").map(({ object }) => object)).toEqual(["kept"]);
});

test("weight spreads along links, fades, and reaches nothing retired or unlinked", () => {
  using made = storeWith("seed", "near", "far", "archived", "unlinked");
  const { store, notes } = made;
  const [seed, near, far, archived, unlinked] = notes;
  for (const [source, target] of [
    [seed, near],
    [far, near],
    [seed, archived],
  ]) {
    addLink(store, { source, target, type: "depends_on" });
  }
  addLink(store, { source: seed, target: unlinked, type: "related", removed: true });
  editEntry(store, archived, { ...ARCHIVE, author: null });
  expect(spreadOverLinks(store, new Map([[seed.seq, 1]]))).toEqual(
    new Map([
      [near.seq, 0.5],
      [far.seq, 0.125],
    ]),
  );
});
