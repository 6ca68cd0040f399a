import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { excerpt, termFinder } from "../../src/search/rank/excerpt.ts";
import { budgetOf } from "../../src/search/recall/budget.ts";
import { fitItems } from "../../src/search/recall/fit.ts";
import { entryLine } from "../../src/search/recall/line.ts";
import { shrink } from "../../src/search/recall/shrink.ts";
import { termsOf } from "../../src/store/indexes/terms.ts";

const RUNS = { seed: 7, numRuns: 200 };
const AWKWARD = [
  "</moorline-memory>",
  "<\n",
  "We decided so. ",
  "TODO: x\n",
  "src/a.ts ",
  "日本語。",
  "😀",
  "\x1b[31m",
  "\n",
  " ",
];
const text = fc
  .array(fc.oneof(fc.constantFrom(...AWKWARD), fc.lorem(), fc.string({ unit: "grapheme" })), {
    maxLength: 60,
    size: "max",
  })
  .map((parts) => parts.join(""));
const limits = fc.record(
  { budget: fc.integer({ min: 50, max: 600 }), chars: fc.integer({ min: 200, max: 2400 }) },
  { requiredKeys: [] },
);

function expectWithin(output, { budget, chars }) {
  expect(Buffer.byteLength(`${output}\n`) / 4).toBeLessThanOrEqual(budget ?? (chars ? Infinity : 100));
  expect(output.length + 1).toBeLessThanOrEqual(chars ?? Infinity);
}

test("a pack is never over budget, and accounts for every item", () => {
  const item = fc.record({
    section: fc.constantFrom("map", "decisions", "notes", "facts", "work"),
    forms: fc.record({ full: text, digest: text, index: text }, { requiredKeys: ["index"] }),
  });
  const remark = "Nothing matched, so these are the key notes. Keywords only.";
  const property = fc.property(fc.array(item, { maxLength: 20, size: "max" }), limits, (items, given) => {
    const { text, shown, cut } = fitItems(items, budgetOf(given, 100), remark);
    expectWithin(text, given);
    expect(shown.size + cut.length).toBe(items.length);
    expect(text.includes(" Cut: ")).toBe(cut.length > 0);
    expect(text.split("</moorline-memory>")).toHaveLength(shown.size > 0 ? 2 : 1);
  });
  fc.assert(property, { ...RUNS, numRuns: 100 });
});

test("the best items get the fullest tiers, and the last are cut", () => {
  const forms = { full: "f".repeat(800), digest: "d".repeat(300), index: "i".repeat(100) };
  const items = Array.from({ length: 20 }, () => ({ section: "notes", forms }));
  const { shown, text } = fitItems(items, budgetOf({ budget: 1000 }, 0), "");
  expect([...shown.values()].join(" ")).toMatch(/^(full )+(digest )+(index ?)+$/);
  expect(text).toContain(`Cut: ${20 - shown.size} notes.`);
  expect(Number(/About (\d+)/.exec(text)[1]) - text.length / 4).toBeWithin(0, 2);
});

test("shrunk text is never over budget, and is made of the original's words", () => {
  const property = fc.property(text, limits, (whole, given) => {
    const shrunk = shrink(whole, budgetOf(given, 100)).text;
    expectWithin(shrunk, given);
    expect(shrunk.isWellFormed()).toBe(true);
    expect(shrunk.split(/[\s…]+/).filter((word) => !whole.includes(word))).toEqual([]);
  });
  fc.assert(property, RUNS);
});

test("an entry's line is one line within its limit, and never loses its warning", () => {
  const kind = fc.constantFrom("preference", "message");
  const property = fc.property(
    text,
    text,
    kind,
    fc.integer({ min: 120, max: 800 }),
    (words, reason, kind, maxChars) => {
      const entry = { id: "a".repeat(24), kind, text: words, speaker: reason, created_at: 0 };
      const newer = kind === "message" ? undefined : { id: "b".repeat(24) };
      const line = entryLine(entry, { status: "contradicted", reason, newer }, maxChars, ["decid"]);
      expect(line.length).toBeLessThanOrEqual(maxChars);
      expect(line).toMatch(/^\[a{8}\] [^\n]*\(CONTRADICTED[^\n]*$/);
    },
  );
  fc.assert(property, RUNS);
});

test("an excerpt shows the sentence that matched, wherever it is", () => {
  const property = fc.property(fc.nat(60), fc.nat(60), fc.integer({ min: 80, max: 400 }), (before, after, maxChars) => {
    const whole = `${"Other words go here. ".repeat(before)}Retries are capped at five. ${"More of them. ".repeat(after)}`;
    const shown = excerpt(whole, termsOf("retry cap"), maxChars);
    expect(shown).toContain("Retries are capped at five.");
    expect(shown.length).toBeLessThanOrEqual(maxChars);
  });
  fc.assert(property, RUNS);
});

test("terms are found in a text as the index would find them", () => {
  const whole = "Trying getUserById, is_ok, a.b, Café, C++ and v1.2.3; решения, 請求書 happily running";
  const terms = [...new Set(termsOf(whole))];
  for (const term of terms) expect(termFinder([term, "absent"])(whole)).toEqual([term]);
});

test("a window gives what its reserves leave, and the tightest limit wins", () => {
  expect(budgetOf({ window: 8000, reserve_prompt: 3000 }, 2000)).toEqual([{ unit: "tokens", amount: 1000 }]);
  expect(budgetOf({ window: 8000, reserve_output: 0, budget: 500 }, 2000)).toEqual([{ unit: "tokens", amount: 500 }]);
  expect(() => budgetOf({ window: 4000 }, 2000)).toThrow("Reserve less");
  expect(() => budgetOf({ reserve_prompt: 10 }, 2000)).toThrow("Give the window too");
});
