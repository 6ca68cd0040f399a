// Random work on a real store, for the properties of export and sync.
import { setSystemTime, spyOn } from "bun:test";
import * as fc from "fast-check";
import { UserError } from "../../src/base/errors.ts";
import { writeAnchor } from "../../src/knowledge/claims/anchors.ts";
import { addFact, deleteFact, factById, invalidateFact } from "../../src/knowledge/graph/facts.ts";
import { addLink, LINK_TYPES } from "../../src/knowledge/graph/links.ts";
import { openStore, type Store } from "../../src/store/db/store.ts";
import { ARCHIVE, editEntry, markConfirmed, RESTORE } from "../../src/store/entries/edit.ts";
import { NOTE_KINDS } from "../../src/store/entries/entry.ts";
import { admit } from "../../src/store/entries/intake.ts";
import { entriesBySeq } from "../../src/store/entries/lookup.ts";
import { saveNote } from "../../src/store/entries/save.ts";
import { supersede } from "../../src/store/entries/supersede.ts";
import { ensureNamedProject, GLOBAL } from "../../src/store/projects/projects.ts";
import { purgeEntries } from "../../src/transfer/purge/purge.ts";
import { tempFolder } from "./temp.ts";

const AWKWARD = [
  "---",
  "null",
  "007",
  '"quoted"',
  "a\\b",
  "認証",
  "password = hunter2hunter2",
  "a, b",
  "\u2028",
  "<b>",
];
const words = fc
  .array(fc.oneof(fc.string({ unit: "grapheme", maxLength: 6 }), fc.constantFrom(...AWKWARD)), { maxLength: 3 })
  .map((parts) => `x ${parts.join(" ")}`);

const ACTIONS = [
  ...["save", "save", "save", "reword", "reword", "reword", "retag", "pin", "confirm", "supersede", "archive"],
  ...["restore", "purge", "link", "link", "unlink", "fact", "end fact", "purge fact"],
] as const;

export const EDIT = fc.record({
  action: fc.constantFrom(...ACTIONS),
  project: fc.constantFrom(undefined, "api", "другой"),
  kind: fc.constantFrom(...NOTE_KINDS, "diary"),
  relation: fc.constantFrom(...LINK_TYPES),
  text: fc.array(words, { minLength: 1, maxLength: 3 }).map((lines) => lines.join("\n")),
  label: words,
  picks: fc.tuple(fc.nat(5), fc.nat(5)),
});

export function newStore() {
  const store = openStore(tempFolder("home"), "write");
  store.db.run("PRAGMA synchronous = OFF");
  return store;
}

/** Makes ids and the clock repeat from run to run, until it is disposed of. */
export function repeatable() {
  let count = 0;
  const ids = spyOn(crypto, "getRandomValues").mockImplementation((bytes) => {
    bytes.set(Bun.SHA256.hash(String(count++)).subarray(0, bytes.length));
    return bytes;
  });
  let now = Date.UTC(2026, 0, 1);
  return {
    /** `skew` is how far off the clock of the machine at work is. */
    tick(skew = 0) {
      now += 1000;
      setSystemTime(now + skew);
    },
    [Symbol.dispose]() {
      ids.mockRestore();
      setSystemTime();
    },
  };
}

/** An edit that the product refuses, such as linking a note to itself, is passed over. */
export function applyEdit(store: Store, edit) {
  try {
    apply(store, edit);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
  }
}

function apply(store: Store, { action, project: name, kind, relation, text, label, picks }) {
  const author = "test";
  const project = () => (name ? ensureNamedProject(store, name).seq : GLOBAL);
  const entries = entriesBySeq(store, store.column("SELECT seq FROM entries ORDER BY id"));
  const [one, other] = picks.map((pick) => entries[pick % entries.length]);
  const facts = store.column<string>("SELECT id FROM facts ORDER BY id");
  const fact = factById(store, facts[picks[0] % facts.length] ?? "");
  const anchor = (entry) => {
    const claims = [{ kind: "path", cited: "src/a.ts", targets: [{ path: "src/a.ts", hash: picks[1] }] }];
    store.write(() => writeAnchor(store, entry, { branch: "main", commit: null, anchored_at: Date.now(), claims }));
  };
  const change = (fields) => editEntry(store, one, { change: admit(fields).fields, action: "revise", author }).entry;

  if (action === "save" || !one) {
    const { fields } = admit({ text, topic: label, tags: [label], source: label, key: picks[0] ? null : "key" });
    anchor(saveNote(store, { ...fields, kind, author, project: project() }).entry);
  } else if (action === "reword") anchor(change({ text }));
  else if (action === "retag")
    change({ tags: [...one.tags.slice(picks[1] % 2), label], importance: 1 + (picks[1] % 5) });
  else if (action === "pin") editEntry(store, one, { change: { pinned: !one.pinned }, action, author });
  else if (action === "confirm") anchor(markConfirmed(store, one, author));
  else if (action === "supersede") supersede(store, one, other, author);
  else if (action === "archive") editEntry(store, one, { ...ARCHIVE, author });
  else if (action === "restore") editEntry(store, one, { ...RESTORE, author });
  else if (action === "purge") purgeEntries(store, [one.seq]);
  else if (action === "link" || action === "unlink") {
    addLink(store, { source: one, target: other, type: relation, reason: label, removed: action === "unlink", author });
  } else if (action === "fact" || !fact) {
    const entry = picks[1] % 2 ? one.seq : null;
    addFact(store, { project: project(), subject: label, predicate: "uses", object: text, entry, author });
  } else if (action === "end fact") invalidateFact(store, fact, Date.now());
  else deleteFact(store, fact.id);
}

/** All that was authored, read from the tables and not through the code under test, with ids for row numbers. */
export function authored(store: Store) {
  const id = (column: string) => `(SELECT id FROM entries WHERE seq = ${column})`;
  const name = "(SELECT name FROM projects WHERE seq = project)";
  const rows = (sql: string, local: string[]) =>
    store.all(sql).map((row) => Object.fromEntries(Object.entries(row).filter(([key]) => !local.includes(key))));
  return {
    entries: rows(`SELECT *, ${name} AS owner FROM entries ORDER BY id`, ["seq", "shelf", "project"]),
    revisions: rows(`SELECT *, ${id("entry")} AS of FROM revisions ORDER BY of, number`, ["entry"]).map((row) => ({
      ...row,
      content: JSON.parse(row.content),
    })),
    claims: rows(`SELECT *, ${id("entry")} AS of FROM anchors WHERE claims != '[]' ORDER BY of, hash`, ["entry"]),
    links: rows(
      `SELECT *, ${id("links.source")} AS one, ${id("target")} AS other FROM links ORDER BY one, other, type`,
      [...["source", "target"]],
    ),
    facts: rows(`SELECT *, ${name} AS owner, ${id("entry")} AS support FROM facts ORDER BY id`, [
      ...["seq", "project", "entry"],
    ]),
  };
}
