import { expect, test } from "bun:test";
import { stripPrivate } from "../../src/redact/private.ts";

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
