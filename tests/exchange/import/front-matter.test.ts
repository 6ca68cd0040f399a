import { expect, test } from "bun:test";
import { utimesSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { describe, isPrivate } from "../../../src/transfer/exchange/notes/describe.ts";
import { NoteFields } from "../../../src/transfer/exchange/notes/note-fields.ts";
import { splitNote } from "../../../src/transfer/exchange/notes/properties.ts";
import { sandbox } from "../../support/sandbox.ts";
import { writeFiles } from "../../support/temp.ts";
import { entries, importChecked, links, texts } from "./support.ts";

const note = (head: string, body = "Body") => `---\n${head}\n---\n${body}\n`;
const FILE_TIME = "2020-01-02";

async function imported(files: Record<string, string>) {
  const box = await sandbox();
  const vault = writeFiles(join(box.root, "vault"), files);
  for (const file of Object.keys(files)) utimesSync(join(vault, file), new Date(FILE_TIME), new Date(FILE_TIME));
  const report = await importChecked(box, [vault], "markdown");
  return { box, vault, report, bySource: Object.fromEntries(entries(box).map((entry) => [entry.source, entry])) };
}

test("front matter is read as its writer meant it", async () => {
  const titles = [
    "Plan: phase two",
    "Issue #42 again",
    "1.10",
    "007",
    "[WIP] Plan",
    '"Quoted" words',
    "@home",
    "*Now*",
  ];
  const day = { created_at: "2026-03-04" };
  const cases: [string, object][] = [
    ...titles.map((title) => [note(`title: ${title}\ndate: 2026-03-04`), { text: `${title}\n\nBody`, ...day }]),
    ...["20260304", "[[2026-03-04]]", '"[[Mar 4th, 2026]]"', "\n  - 2026-03-04", "2026-03-04 # first draft"].map(
      (date) => [note(`created: ${date}`), day],
    ),
    ...[
      "#a #b",
      "[#a, #b]",
      "\n  - #a\n  - #b",
      "\n\t- a\n\t- b",
      "\n- a\n- b",
      "[a, b",
      "[[a]], [[b]]",
      "a\ntags: b",
    ].map((tags) => [note(`tags: ${tags}`), { tags: ["a", "b"], text: "Body" }]),
    [note("created: 2026-03-04 3:30 PM"), { created_at: "2026-03-04T15:30:00Z" }],
    [note("created: 25/03/2026"), { created_at: "2026-03-25" }],
    [note("title:Plan\nauthor: @ann"), { text: "Plan\n\nBody", author: "@ann" }],
    [note("title: >\n  Long\n  title\ntopic: a: b"), { text: "Long title\n\nBody", topic: "a: b" }],
    [note("created: &day 2026-03-04\nupdated: *day"), { ...day, updated_at: Date.parse("2026-03-04") }],
    [note('{"title": "Plan", "tags": ["a"]}'), { text: "Plan\n\nBody", tags: ["a"] }],
    [note("Date Created: Wednesday, March 4th 2026, 3:30:00 pm"), { created_at: "2026-03-04T15:30:00Z" }],
    [note("date: 2026-03-04 01:00:00 +0100\ncategories: [a]"), { ...day, tags: ["a"] }],
    [note("created: 1772582400000\nupdated: 1772582400001"), { ...day, updated_at: 1772582400001 }],
    [
      "+++\ntitle = 'Plan'\ndate = 2026-03-04T02:00:00+02:00\ntags = ['a']\n+++\nBody",
      { text: "Plan\n\nBody", ...day },
    ],
    ["+++\ntitle = Plan\ndate = 2026-03-04\n+++\nBody", { text: "Plan\n\nBody", ...day }],
    ['{\n  "title": "Plan",\n  "date": "2026-03-04"\n}\n\nBody', { text: "Plan\n\nBody", ...day }],
    ["tags:: [[a b]], #c\ndate:: [[Mar 4th, 2026]]\n\n- Body", { tags: ["a b", "c"], ...day }],
    [note("title: Dune\nrating: 5\ngenre: [sf, epic]", ""), { text: "Dune\n\nrating: 5\ngenre: sf, epic" }],
    ["---\n# Heading\n---\nBody", { text: "---\n# Heading\n---\nBody" }],
    ["---\n\nAfter a rule", { text: "---\n\nAfter a rule" }],
  ];
  const { report, bySource } = await imported(Object.fromEntries(cases.map(([text], index) => [`${index}.md`, text])));
  expect(bySource).toMatchObject(Object.fromEntries(cases.map(([, entry], index) => [`${index}.md`, entry])));
  expect(report).toMatchObject({ failed: 0, warnings: [] });
});

test("a field that cannot be read is named, once for the whole vault, and the text arrives", async () => {
  const daily = note("created: {{date}}\ntitle: <% tp.file.title %>\ncssclasses: [wide]\nmood:");
  const { box, vault, report, bySource } = await imported({
    ...Object.fromEntries(
      Array.from({ length: 28 }, (_, day) => [`2026-02-${String(day + 1).padStart(2, "0")}.md`, daily]),
    ),
    "a.md": note("date: 03/04/2026\nlayout: post\nstatus: draft"),
    "b.md": note(`created: today\nupdated: 2026-02-30\ntopic: {a: b}\nauthor: ${"x".repeat(300)}\nloop: &a [*a]`),
    "c.md": "---\ntags: [a]\n\n# Heading\nBody",
    "d.md": "---\ntags: [a]\n\nA paragraph.\n\n---\nBody",
  });
  expect(bySource).toMatchObject({
    "2026-02-03.md": { text: "Body", created_at: "2026-02-03" },
    "a.md": { text: "Body", created_at: FILE_TIME },
    "b.md": { text: "Body", created_at: FILE_TIME, topic: "b" },
    "c.md": { text: expect.stringContaining("# Heading\nBody"), tags: ["a"] },
    "d.md": { text: expect.stringContaining("A paragraph."), tags: ["a"] },
  });
  expect(report.warnings.map(({ message, records, fields }) => [message, records, fields])).toEqual([
    [expect.stringContaining("placeholder"), 28, ["created", "title"]],
    [expect.stringContaining("left out"), 30, ["cssclasses", "layout", "status", "loop"]],
    [expect.stringContaining("day or the month"), 1, ["date"]],
    [expect.stringContaining("not dates"), 1, ["updated", "created"]],
    [expect.stringContaining("neither text"), 1, ["topic"]],
    [expect.stringContaining("never closed"), 2, []],
  ]);
  const { code, stderr } = await box.run(["import", vault]);
  expect([code, stderr.trim().split("\n").length]).toEqual([0, 6]);
  expect(stderr).toMatch(/2026-02-03.md and 25 others: .*placeholder.*\(created, title\)/);
});

test("a private note stays out, however that is written and whatever else is wrong with it", async () => {
  const heads = [
    ...["private: true", "Private: Yes", 'private: "true"', "private:true", "private: {{ask}}", "visibility: private"],
    ...[
      "title: a: b\nprivate: true",
      "title: a\n private: true",
      "private: true\nprivate: false",
      "tags: [a\nprivate: 1",
    ],
    ...["Some words\nprivate: true", "tags:\n  - a\n\tprivate: true", "private : true", "private: #yes"],
  ];
  const hidden = [
    ...heads.map((head) => note(head, "hush")),
    ...["---\nprivate: true\n\nhush", "+++\nprivate = true\n+++\nhush", "private:: true\n\n- hush"],
    "---\ntitle: a\n\nprivate: true\n\nhush",
  ];
  const { box, report } = await imported({
    ...Object.fromEntries(hidden.map((text, index) => [`${index}.md`, text])),
    "open.md": note("private: no", "Open, unlike [[0]]"),
  });
  expect(texts(box)).toEqual(["Open, unlike [[0]]"]);
  expect(await box.filesHolding("hush")).toEqual([]);
  expect(report.warnings).toMatchObject([
    { message: expect.stringContaining("marked private"), records: hidden.length },
    { message: expect.stringContaining("taken as true"), fields: ["private"] },
  ]);
});

test("a note that is marked private after its import is archived, and its new text stays out", async () => {
  const { box, vault } = await imported({ "a.md": "Lunch is at noon" });
  writeFiles(vault, { "a.md": note("private: true", "hush") });
  expect(await box.json(["import", vault])).toMatchObject({ imported: 0, revised: 1 });
  expect(entries(box)).toMatchObject([{ text: "Lunch is at noon", state: "archived", project: "project" }]);
  expect(await box.filesHolding("hush")).toEqual([]);

  writeFiles(vault, { "a.md": "Lunch is at one" });
  await box.json(["import", vault]);
  expect(entries(box)).toMatchObject([{ text: "Lunch is at one", state: "active" }]);
});

test("every part of a long note is archived once it is marked private", async () => {
  const { box, vault } = await imported({ "a.md": "Lunch is at noon.\n".repeat(20_000) });
  writeFiles(vault, { "a.md": note("private: true") });
  await box.json(["import", vault]);
  expect(entries(box).length).toBeGreaterThan(1);
  expect(entries(box).filter(({ state }) => state !== "archived")).toEqual([]);
});

test("what was replaced, rejected or archived does not arrive as current", async () => {
  const { box, bySource } = await imported({
    "1.md": note("status: Superseded by ADR-7"),
    "2.md": note('superseded-by: "[[The new way]]"'),
    "3.md": note("status: accepted"),
    "4.md": note("status:\n  - rejected"),
    "5.md": note("title: a: b\narchived: 2026-03-04"),
    "6.md": note("superseded_by: none\narchived: false"),
    "new.md": note("title: The new way\nsupersedes: [[3]]"),
    "logseq/bak/pages/new/2026-01-01.md": "The old way",
  });
  const superseded_by = bySource["new.md"].id;
  expect(entries(box)).toMatchObject([
    { state: "superseded", superseded_by: null },
    { state: "superseded", superseded_by },
    { state: "superseded", superseded_by },
    ...["archived", "archived", "active", "active"].map((state) => ({ state })),
  ]);
  expect(links(box)).toHaveLength(2);
});

test("a note goes to the project that it names if that exists, and says so if not", async () => {
  const box = await sandbox();
  await box.json(["remember", "Seed"], { cwd: box.commit({ "a.txt": "" }, join(box.root, "tide-tables")) });
  writeFiles(box.cwd, { "a.md": note('project: "[[Tide Tables]]"'), "b.md": note("project: Kitchen") });
  expect((await box.json(["import", "."])).warnings).toMatchObject([{ places: [{ file: "b.md" }] }]);
  expect(entries(box).map(({ project }) => project)).toEqual(["tide-tables", "tide-tables", "project"]);
});

test("whatever one field holds, the body and the other fields are read", () => {
  const junk = fc
    .array(fc.constantFrom(..."[]{}\"':#,&*!|>%@`?-\\ \t", "a", "1", ": ", "{{", "<%", "\n  ", "\n  - ", "\n\t"), {
      maxLength: 10,
    })
    .map((pieces) => pieces.join(""));
  const title = fc.stringMatching(/^[A-Z][a-z]{5,8}(: | #| - |, )[a-z0-9]{1,8}$/);
  const name = fc.constantFrom("other", "author", "topic", "updated", "importance", "type");
  fc.assert(
    fc.property(junk, name, title, fc.nat(4), fc.boolean(), (junk, name, title, at, hidden) => {
      const lines = [`title: ${title}`, "tags:\n  - a\n  - b", "created: 2026-03-04T05:06Z", `private: ${hidden}`];
      const { properties, body } = splitNote(note(lines.toSpliced(at, 0, `${name}: ${junk}`).join("\n")));
      const fields = new NoteFields(properties);
      expect(body).toEndWith("Body");
      expect(isPrivate(fields)).toBe(hidden);
      expect(describe(fields, "Body", "a.md", 0)).toMatchObject({
        text: `${title}\n\nBody`,
        tags: ["a", "b"],
        created_at: Date.parse("2026-03-04T05:06Z"),
      });
    }),
    { seed: 20, numRuns: 5000 },
  );
});
