import { describe, expect, test } from "bun:test";
import { languageOf } from "../../src/knowledge/code/parse/languages.ts";
import { hashSymbols, parseSource } from "../../src/knowledge/code/parse/parse-source.ts";
import { LANGUAGE_CASES } from "./language-cases.ts";

const hashesOf = async (path, text) => (await hashSymbols(path, text)).symbols.map(({ bodyHash }) => bodyHash);

function edited(source, [before, after]) {
  expect(source).toContain(before);
  return source.replace(before, () => after);
}

describe.each(LANGUAGE_CASES)("$path", ({ path, source, symbols, imports, subject, layout, edits }) => {
  const hashOf = async (text) => {
    const parsed = await hashSymbols(path, text, ({ qualifiedName }) => qualifiedName === subject);
    expect(parsed.symbols).toHaveLength(1);
    return parsed.symbols[0].bodyHash;
  };

  test("lists definitions and imports, and no locals", async () => {
    const parsed = await parseSource(path, source);
    expect(parsed.hasErrors).toBe(false);
    expect(parsed.symbols.map(({ kind, qualifiedName }) => `${kind} ${qualifiedName}`).join(", ")).toBe(symbols);
    expect(parsed.imports.map(({ specifier }) => specifier)).toEqual(imports);
  });

  test("keeps its hashes through reformatting, CRLF and a BOM", async () => {
    const reformatted = `\uFEFF${layout.reduce(edited, source).replaceAll("\n", "\r\n")}\r\n`;
    expect(await hashOf(reformatted)).toBe(await hashOf(source));
    expect(await hashesOf(path, reformatted)).toEqual(await hashesOf(path, source));
  });

  test.each(edits)("changes its hashes when %j becomes %j", async (before, after) => {
    const changed = edited(source, [before, after]);
    expect(await hashOf(changed)).not.toBe(await hashOf(source));
  });

  test("reports broken syntax as doubt", async () => {
    expect((await parseSource(path, `${source}\n) ( {`)).hasErrors).toBe(true);
  });
});

test("a symbol's lines cover its decorators, and its signature is one line", async () => {
  const { symbols } = await parseSource(
    "a.py",
    "# é 😀\n@cached\ndef size(\n    a,\n    b,\n) -> int:\n    return 1\n",
  );
  expect(symbols).toMatchObject([{ startLine: 2, endLine: 7, signature: "def size(a, b) -> int" }]);
});

test("editing a neighbour in the same statement leaves a hash alone", async () => {
  const [before, after] = await Promise.all(
    ["const a = 1;", "const b = 3, a = 1;"].map((text) => hashSymbols("a.ts", text, ({ name }) => name === "a")),
  );
  expect(after.symbols[0].bodyHash).toBe(before.symbols[0].bodyHash);
});

test("a chain of conditions may be regrouped, but each operand counts", async () => {
  const chain = await hashesOf("a.ts", "const x = a && b && c && d; type T = A | B | C");
  expect(await hashesOf("a.ts", "const x = a && (b && (c && d)); type T = | A | (B | C)")).toEqual(chain);
  expect(await hashesOf("a.ts", "const x = z && b && c && d; type T = A | B | C")).not.toEqual(chain);
});

test("a Python string may be split anywhere, but each piece counts", async () => {
  const hashOf = (value) => hashesOf("a.py", `def f():\n    return ${value}\n`);
  expect(await hashOf(`("it's " 'too'\n " late")`)).toEqual(await hashOf(`"it's too late"`));
  expect(await hashOf(`"at " f"{n} now"`)).toEqual(await hashOf(`f"at {n} now"`));
  expect(await hashOf(`"at {n}" f" now"`)).not.toEqual(await hashOf(`f"at {n} now"`));
  expect(await hashOf(`"too" "late"`)).not.toEqual(await hashOf(`"too late"`));
});

test("running out of time is doubt, and the next file parses", async () => {
  const text = "function f() {}\n".repeat(2_000);
  expect(await parseSource("a.js", text, 0)).toEqual({ symbols: [], imports: [], hasErrors: true });
  expect((await parseSource("a.js", "function g() {}")).symbols).toHaveLength(1);
});

test("deep nesting does not overflow the stack", async () => {
  expect(await hashesOf("a.js", `const x = ${"[".repeat(20_000)}${"]".repeat(20_000)}`)).toHaveLength(1);
});

test("a file without a grammar has no symbols", async () => {
  expect(languageOf("constructor")).toBeUndefined();
  expect(await parseSource("a.yml", "a: 1")).toBeUndefined();
});
