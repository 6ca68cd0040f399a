import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { stripPrivate } from "../../src/base/redact/private.ts";

test.each([
  ["a <private>x</private>b <private>y\nz</private>c", "a b c"],
  ["a <PRIVATE>x</Private >b", "a b"],
  ["a <private>x<private>y</private>z</private>b", "a b"],
  ["a <private>x<private>y</private>z", "a "],
  ["a <private>x", "a "],
  ["a </private> b", "a </private> b"],
  ["List<PrivateKey> and <private-key>", "List<PrivateKey> and <private-key>"],
])("%j becomes %j", (text, expected) => {
  expect(stripPrivate(text)).toBe(expected);
});

test.each([
  "Does `<private>` work in notes? And then fix the build.",
  "The \"<private>\" tag, or '<private>', or “<private>”, hides things.",
  "Open with `<private>` and close with `</private>`, then go on.",
  "Write `<private>…</private>` or <private>...</private> or <private> and </private> there.",
  "Like this:\n```xml\n<private>\n```\nIs that right?",
  '```ts\nif (text.includes("<private>")) drop(text);\n```\nReview it.',
  "Run `grep -r <private>` and tell me.",
  "How does the <private> tag work? Also fix the build.",
  "Can I use <private> in a note? Also fix the build.",
  "Tell me about <private>. Then fix the build.",
  "<private> tags are dropped from my notes.",
  "What does <private> do here?",
  "It ends in <private>",
])("%j only mentions the tag", (text) => {
  expect(stripPrivate(text)).toBe(text);
});

test.each([
  ["The password is <private> hunter2 and more", "The password is "],
  ["Log in with <private> hunter2\nand more", "Log in with "],
  ["FYI <private> in March I was ill", "FYI "],
  ["Use the <private>tag-team account", "Use the "],
  ["Notes:\n<private>\nmy salary", "Notes:\n"],
  ["It's <private>x and it's y", "It's "],
  ["The `<private>` tag: <private>x</private> rest", "The `<private>` tag:  rest"],
  ["The <private> tag: <private>x</private> rest", "The <private> tag:  rest"],
  ["The `<private>` tag: <private>x and more", "The `<private>` tag: "],
  ["```\nkey: <private>x</private>\n```\nrest", "```\nkey: \n```\nrest"],
  ["```\nkey: <private>x\ny\n```\nrest", "```\nkey: \n```\nrest"],
  ["```\nkey: <private>x\ny", "```\nkey: "],
  ["`a` <private>x `b` y", "`a` "],
  ['say "<private>"x"</private> rest', 'say " rest'],
])("%j is a span, and leaves %j", (text, expected) => {
  expect(stripPrivate(text)).toBe(expected);
});

test("a closed span is removed whatever stands around it", () => {
  const pieces = ["<private>", "</private>", "`", '"', "\n```\n", " the ", " tag ", "word", "\n"];
  const around = fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((some) => some.join(""));
  fc.assert(
    fc.property(around, around, (before, after) => {
      expect(stripPrivate(`${before}<private>HIDDEN</private>${after}`)).not.toContain("HIDDEN");
    }),
    { seed: 13, numRuns: 2000 },
  );
});
