import { expect, test } from "bun:test";
import { parseToml } from "../../src/base/toml.ts";

test("a BOM and CRLF change nothing", () => {
  expect(parseToml(Buffer.from('\ufeffa = "é"\r\nb = [\r\n1,\r\n]\r\n'))).toEqual({ a: "é", b: [1] });
});

test.each([
  ["a = [\n1,\n]\nb = “x”\nc = 1\n", "Line 4 is not valid TOML: Write straight quotes"],
  ["[crawl]\n\n\nlimit = \nb = 1", "Line 4 "],
  ["a = 1\r\nb = 2\r\na = 3\r\n", "Line 3 "],
  ["a = word", "Line 1 "],
  [Buffer.from('a = "café"', "latin1"), "Save it as UTF-8"],
  [Buffer.from("a = 1", "utf16le"), "Save it as UTF-8"],
])("a fault is named with its line: %#", (text, message) => {
  expect(() => parseToml(Buffer.from(text))).toThrow(message);
});
