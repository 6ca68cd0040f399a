import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { CHUNK_CHARACTERS, chunkFile } from "../../src/knowledge/code/chunks.ts";
import { parseSource } from "../../src/knowledge/code/parse/parse-source.ts";

test("every line that is not blank is in exactly one chunk, whatever the symbols claim", () => {
  const line = fc.oneof(
    fc.constantFrom("", " ", "# Title", "```", "---", "// note"),
    fc.nat(1_700).map((n) => "x".repeat(n)),
    fc.string(),
  );
  const symbol = fc.record({ qualifiedName: fc.string(), startLine: fc.nat(70), endLine: fc.nat(70) });
  const property = fc.property(
    fc.constantFrom("a.md", "a.ts"),
    fc.array(line, { maxLength: 60, size: "max" }),
    fc.array(symbol),
    (path, lines, symbols) => {
      const chunks = chunkFile(path, lines.join("\n"), symbols);
      for (const [index, text] of lines.entries()) {
        if (text.trim())
          expect(chunks.filter((chunk) => chunk.startLine <= index + 1 && index < chunk.endLine)).toHaveLength(1);
      }
      for (const { startLine, endLine, text } of chunks) {
        expect(text).toBe(lines.slice(startLine - 1, endLine).join("\n"));
        expect(text.length <= CHUNK_CHARACTERS || startLine === endLine).toBe(true);
      }
    },
  );
  fc.assert(property, { seed: 4, numRuns: 500 });
});

test("a big class splits at its methods, each with its comment, and small neighbours merge", async () => {
  const method = (name) => `  // About ${name}.\n  ${name}() {\n${"    work(1234567890);\n".repeat(45)}  }\n`;
  const text = `class Big {\n${method("one")}${method("two")}}\nfunction a() {}\n`;
  const chunks = chunkFile("a.ts", text, (await parseSource("a.ts", text)).symbols);
  expect(chunks.map(({ title }) => title)).toEqual(["Big, Big.one", "Big.two, Big, a"]);
  expect(chunks[1].text).toStartWith("  // About two.");
});

test("Markdown follows its headings, but not those in a fence", () => {
  const body = "Some words. ".repeat(40);
  const text = `# Guide\n${body}\n## Install\n\`\`\`sh\n# comment\n\`\`\`\n${body}\n\nUse\n---\n${body}`;
  expect(chunkFile("a.md", text).map(({ title }) => title)).toEqual(["Guide", "Guide > Install", "Guide > Use"]);
});
