import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { fence } from "../../src/base/fence.ts";
import { analyseFile, redactKeepingLines } from "../../src/knowledge/code/analyse-file.ts";
import { isTest, weightOfPath } from "../../src/knowledge/code/roles.ts";

test("redaction leaves every line of code at its number", () => {
  const secret = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj";
  const key = `-----BEGIN PRIVATE KEY-----\n${secret}\n${secret}\n-----END PRIVATE KEY-----`;
  const piece = fc.constantFrom(key, `token = "ghp_${"aB3dE5gH7jK9".repeat(3)}"`, "", "[redacted x]", "run()");
  const linesOfCalls = (text: string) => text.split("\n").flatMap((line, at) => (line.startsWith("run()") ? at : []));
  fc.assert(
    fc.property(fc.array(piece), fc.constantFrom("\n", "\r\n"), (pieces, end) => {
      const text = pieces.join("\n").replaceAll("\n", end);
      const redacted = redactKeepingLines(text);
      expect(redacted).not.toMatch(/MIIEvQ|ghp_/);
      expect(linesOfCalls(redacted)).toEqual(linesOfCalls(text));
    }),
    { seed: 1 },
  );
});

test("a BOM and CRLF change nothing", async () => {
  const text = "import os\n\nclass A:\n    def b(self):\n        pass\n";
  const saved = `\uFEFF${text.replaceAll("\n", "\r\n")}`;
  expect(await analyseFile({ path: "a.py", text: saved })).toEqual(await analyseFile({ path: "a.py", text }));
});

test("an endless line is kept whole in parts, and recalled text is not kept", async () => {
  const text = "word ".repeat(100_000);
  const { chunks } = await analyseFile({ path: "a.txt", text });
  expect(chunks.map((chunk) => chunk.text).join("")).toBe(text);
  expect(Math.max(...chunks.map((chunk) => chunk.text.length))).toBeLessThanOrEqual(8000);
  expect((await analyseFile({ path: "a.md", text: fence("Recalled") })).chunks).toEqual([]);
});

test("tests are known by each language's custom", () => {
  const tests = `a_test.go tests/a.rs src/a/tests.rs test_a.py a.spec.ts __tests__/a.js spec/a_spec.rb a_unittest.cc
    src/test/java/a/B.java ParserTest.php Acme.Tests/Parser.cs`;
  const others = "latest.go src/Contest.java attest/a.c src/main/java/com/example/test/A.java testing.py inspect.rb";
  expect(tests.split(/\s+/).filter((path) => !isTest(path))).toEqual([]);
  expect(others.split(" ").filter((path) => weightOfPath(path) < 1)).toEqual([]);
});
