import { describe, expect, test } from "bun:test";
import { languageOf } from "../../src/code/parse/languages.ts";
import { hashFile, hashSymbols, parseSource } from "../../src/code/parse/parse-source.ts";
import { LANGUAGE_CASES } from "./language-cases.ts";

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
    expect(await hashFile(path, reformatted)).toEqual(await hashFile(path, source));
  });

  test.each(edits)("changes its hashes when %j becomes %j", async (before, after) => {
    const changed = edited(source, [before, after]);
    expect(await hashOf(changed)).not.toBe(await hashOf(source));
    expect((await hashFile(path, changed)).hash).not.toBe((await hashFile(path, source)).hash);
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
  const chain = await hashFile("a.ts", "a && b && c && d; type T = A | B | C");
  expect(await hashFile("a.ts", "a && (b && (c && d)); type T = | A | (B | C)")).toEqual(chain);
  expect(await hashFile("a.ts", "z && b && c && d; type T = A | B | C")).not.toEqual(chain);
});

test("running out of time is doubt, and the next file parses", async () => {
  const text = "function f() {}\n".repeat(2_000);
  expect(await parseSource("a.js", text, 0)).toEqual({ symbols: [], imports: [], hasErrors: true });
  expect(await hashFile("a.js", text, 0)).toEqual({ hash: undefined, hasErrors: true });
  expect((await parseSource("a.js", "function g() {}")).symbols).toHaveLength(1);
});

test("deep nesting does not overflow the stack", async () => {
  expect((await hashFile("a.js", `x = ${"[".repeat(20_000)}${"]".repeat(20_000)}`, 60_000)).hash).toHaveLength(16);
});

test("a file without a grammar has no symbols, and a hash that ignores line ends", async () => {
  expect(languageOf("constructor")).toBeUndefined();
  expect(await parseSource("a.yml", "a: 1")).toBeUndefined();
  expect(await hashFile("a.yml", "a: 1 \r\n")).toEqual(await hashFile("a.yml", "a: 1"));
  expect(await hashFile("a.yml", "a:\n b: 1")).not.toEqual(await hashFile("a.yml", "a:\nb: 1"));
});
