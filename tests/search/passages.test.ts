import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { passagesOf } from "../../src/search/rank/outcomes/passages.ts";

const textsOf = (text: string) => passagesOf(text).map((passage) => passage.text);
const lettersOf = (text: string) => text.replace(/[^a-z]/g, "");

test("a reply is cut into sentences, items and rows, each under its heading", () => {
  const reply = [
    "## Root cause",
    "Found it. The pool closes **before** the last flush, e.g. on SIGTERM. Version 2.1 of the driver no longer waits for it.",
    "- Await `flush()` in src/**/*.ts",
    "| pool | 10 |",
    "| --- | --- |",
  ].join("\r\n");
  expect(passagesOf(reply).map(({ form, heading, text }) => [form, heading, text])).toEqual([
    ["heading", "Root cause", "Root cause"],
    ["prose", "Root cause", "Found it. The pool closes before the last flush, e.g. on SIGTERM."],
    ["prose", "Root cause", "Version 2.1 of the driver no longer waits for it."],
    ["item", "Root cause", "Await `flush()` in src/**/*.ts"],
    ["row", "Root cause", "| pool | 10 |"],
  ]);
});

test.each(["\n", "\r\n"])(
  "a short command stays with the sentence that introduces it, and long code does not",
  (end) => {
    const lines = (...each: string[]) => each.join(end);
    expect(textsOf(lines("Run this first:", "```sh", "make seed", "```", ""))).toEqual(["Run this first: `make seed`"]);
    const long = passagesOf(lines("It is now.", "```", "a = 1", "b = 2", "c = 3", "d = 4"));
    expect(long.map(({ form }) => form)).toEqual(["prose", "code"]);
  },
);

test("no word is lost or reordered, and no passage is empty or long", () => {
  const piece = fc.oneof(
    fc.stringMatching(/^[a-z]{1,12}$/),
    fc.constantFrom(" ", ". ", "? ", ":\n", "\n", "\n- ", "\n# ", "**", "|", "\n```\n", "x".repeat(400), "。", "😀"),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 80, size: "max" }), (pieces) => {
      const text = pieces.join("");
      const passages = textsOf(text);
      expect(lettersOf(passages.join(""))).toBe(lettersOf(text));
      for (const passage of passages) {
        expect([passage.isWellFormed(), passage.length > 0, [...passage].length < 400]).toEqual([true, true, true]);
      }
    }),
    { seed: 15, numRuns: 500 },
  );
});
