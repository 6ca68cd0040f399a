import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { loadSettings } from "../../src/base/settings.ts";
import { admit } from "../../src/store/entries/intake.ts";
import { parseNoteFile, renderNoteFile } from "../../src/transfer/share/note-file.ts";
import { tempFolder, writeFiles } from "../support/temp.ts";

const parse = (markdown: string) => parseNoteFile(".moorline/note.md", Buffer.from(markdown));

const AS_SAVED: [string, (text: string) => string][] = [
  ["a byte-order mark", (text) => `\ufeff${text}`],
  ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
  ["blank lines around it", (text) => `\n\n${text}\n\n`],
  ["no last line end", (text) => text.trimEnd()],
];

test("any note is read back from its file as it was written", () => {
  const awkward = fc.constantFrom("null", "no", "1e3", "007", "2026-03-31", "a: b", "#x", "[", "'", "---", "*a", "~");
  const label = fc.oneof(awkward, fc.string({ unit: "grapheme", maxLength: 10 }));
  const given = fc.record({
    text: fc.array(label).map((lines) => [...lines, "end"].join("\n")),
    tags: fc.array(label, { maxLength: 3 }),
    topic: label,
    author: label,
    verify: fc.oneof(awkward, fc.string()),
  });
  const id = fc.constantFrom("1".repeat(24), "12e345678901234567890123", "e".repeat(24));
  const property = fc.property(given, id, fc.integer({ min: 1, max: 5 }), (fields, id, importance) => {
    const note = { ...admit(fields).fields, id, importance, kind: "gotcha", key: null, created_at: 1.7e12 };
    const links = [{ type: "depends_on", to: id }];
    expect(parse(renderNoteFile({ ...note, links }))).toEqual({ ...note, links });
  });
  fc.assert(property, { seed: 6, numRuns: 300 });
});

const NOTE =
  "---\nkind: decision\ntags: [ops, 運用]\ncreated: 2026-03-31\n---\n\nВыкатываем по вторникам.\nNever on Friday.\n";

test.each([
  ...AS_SAVED,
  ["keys in capitals", (text) => text.replace("kind: decision", "Kind: Decision")],
  ["tags between commas", (text) => text.replace("[ops, 運用]", "ops, 運用")],
  ["a date in words", (text) => text.replace("2026-03-31", "31 March 2026")],
  ["a date with slashes", (text) => text.replace("2026-03-31", "2026/3/31")],
])("a shared note with %s reads like a clean one", (_, save) => {
  expect(parse(save(NOTE))).toMatchObject({
    kind: "decision",
    tags: ["ops", "運用"],
    created_at: Date.UTC(2026, 2, 31),
    text: "Выкатываем по вторникам.\nNever on Friday.",
  });
});

test.each(AS_SAVED)("config.toml with %s reads like a clean one", (_, save) => {
  const home = writeFiles(tempFolder(), { "config.toml": save('# мои\nsync_remote = "/диск/memory.git"\n') });
  expect(loadSettings({ MOORLINE_HOME: home }).sync_remote).toBe("/диск/memory.git");
});

function rewritten(markdown: string) {
  const note = parse(markdown);
  return renderNoteFile(note, { markdown, text: note.text });
}

test("comments outlast a rewrite, each above its field", () => {
  const head = [
    "# Ask ops first",
    "Kind: decision # since March",
    'topic: "issue #12"',
    "tags:",
    "  - billing # and refunds",
    "importance: 3 # the default",
    "why: |",
    "  # no comment",
    "# the end",
  ];
  const once = rewritten(`---\r\n${head.join("\r\n")}\r\n---\r\n# Deploys\r\n`);
  expect(once.split("\n").slice(3)).toEqual([
    "# Ask ops first",
    "# since March",
    "kind: decision",
    'topic: "issue #12"',
    "# and refunds",
    "tags: [billing]",
    'why: "# no comment\\n"',
    "# the default",
    "# the end",
    "---",
    "",
    "# Deploys",
    "",
  ]);
  expect(rewritten(once)).toBe(once);
});

test("any comment is kept once, and changes no value", () => {
  const words = fc
    .array(fc.constantFrom("#", "a", ":", " ", '"', "'", "---", "[", "\\"))
    .map((parts) => parts.join(""));
  const property = fc.property(words, words, (value, comment) => {
    const markdown = `---\nextra: ${JSON.stringify(value)} # note ${comment}\n---\nText`;
    const once = rewritten(markdown);
    expect(once.split("\n").filter((line) => line.startsWith("#"))).toEqual([`# note ${comment}`]);
    expect(Bun.YAML.parse(once.slice(4, once.lastIndexOf("\n---\n"))).extra).toBe(value);
    expect(rewritten(once)).toBe(once);
  });
  fc.assert(property, { seed: 20, numRuns: 300 });
});
