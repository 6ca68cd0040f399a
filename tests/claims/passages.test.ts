import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { passagesOf } from "../../src/knowledge/claims/instructions/passages.ts";

const read = (...lines: string[]) => passagesOf(lines.join("\n")).map(({ line, text }) => `${line} ${text}`);

test("a wrapped paragraph is read by sentence, and a table by row", () => {
  const lines = [
    "Call `a. B` first, e.g. `x`. Then",
    "read **`src/__init__.py`**.",
    "",
    "| a | b |",
    "|---|---|",
    "| `c` | D. E |",
  ];
  expect(read(...lines)).toEqual([
    "1 Call `a. B` first, e.g. `x`.",
    "1 Then read `src/__init__.py`.",
    "4 a | b",
    "6 `c` | D. E",
  ]);
});

test("front matter, comments, struck-out words, code and history make no statement", () => {
  const lines = [
    "---",
    "globs: src/a.ts",
    "---",
    "<!-- see",
    "src/b.ts -->",
    "~~src/c.ts~~",
    "````ts",
    "```sh",
    "d()",
    "````",
  ];
  expect(read(...lines, "## Changelog", "### 1.0", "- Added `e`", "## `f`")).toEqual(["11 Changelog", "14 `f`"]);
});

test("a link is read as its target", () => {
  expect(read("See [`a.ts`](mdc:src/a.ts), [the guide](../b.md#top) and [this](https://example.com/c.md).")).toEqual([
    "1 See `src/a.ts`, the guide (`../b.md`) and this.",
  ]);
});

test("a block gives its commands without their comments and output, each with its folder", () => {
  const script = [
    "```bash",
    "# Build",
    "make \\",
    "  all # slow",
    "cd api && go test",
    "cd web",
    "npm test",
    "cat <<EOF",
    "no",
    "EOF",
    "```",
  ];
  const session = ["```console", "$ just lint", "src/a.ts is fine", "```"];
  const passages = passagesOf([...script, ...session].join("\n"));
  expect(passages.map(({ line, text, directory }) => [line, text, directory])).toEqual([
    [3, "`make all`", undefined],
    [5, "`api/`", undefined],
    [5, "`go test`", "api"],
    [6, "`web/`", undefined],
    [7, "`npm test`", "web"],
    [13, "`just lint`", undefined],
  ]);
});

test.each([
  ["drawn", ["src/", "├── api/", "│   └── a.ts  # routes", "│   └── ...", "└── b.ts"]],
  ["ASCII", ["src/", "|-- api/", "|   `-- a.ts", "|", "`-- b.ts"]],
  ["indented", ["src/", "  api/", "    a.ts - routes", "", "  b.ts"]],
])("a %s tree gives whole paths", (_name, rows) => {
  expect(read("```", ...rows, "```")).toEqual(["2 `src/`", "3 `src/api/`", "4 `src/api/a.ts`", "6 `src/b.ts`"]);
});

test("a passage knows the items and headings above it", () => {
  const text = ["# Top", "## Old", "## Near", "In `web/`:", "", "- one", "- two", "  - three"].join("\n");
  expect(passagesOf(text).at(-1)?.context).toEqual(["two", "In `web/`:", "Near", "Top"]);
});

test("any text gives passages in order, each at a line that it has", () => {
  const piece = fc.constantFrom(
    "\n",
    "\n\n",
    "```",
    "```sh\n",
    "- ",
    "  ",
    "# ",
    "> ",
    "|",
    "`",
    "a/b.ts",
    "A. ",
    "\\",
    "<!--",
    "-->",
    "---",
    "├── ",
    "[",
    "](",
    ")",
    "cd x",
    "<<E",
  );
  const property = fc.property(fc.array(piece, { maxLength: 60 }), (pieces) => {
    const text = pieces.join("");
    let previous = 1;
    for (const { line, lastLine } of passagesOf(text)) {
      expect(previous <= line && line <= lastLine && lastLine <= text.split("\n").length).toBe(true);
      previous = line;
    }
  });
  fc.assert(property, { seed: 16, numRuns: 2000 });
});
