import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { findCitations } from "../../src/knowledge/claims/citations/find.ts";

function summary(text) {
  return findCitations(text)
    .filter(({ marking, kind }) => marking !== "weak" || kind === "version")
    .map((found) => {
      const tense = found.tense === "present" ? "" : ` (${found.tense})`;
      if (found.kind === "path") return `<${found.path}>${found.line ?? ""}${tense}`;
      if (found.kind === "version") return `${found.name}=${found.version}${found.atLeast ? "+" : ""}${tense}`;
      return `${found.name}${found.path ? `@${found.path}` : ""}${tense}`;
    })
    .join(" ");
}

test.each([
  ["See src/a.ts:12, ./x and (docs/guide/).", "<src/a.ts>12 <x> <docs/guide>"],
  ["Edit the Makefile, `.gitignore` and /srv/app/main.py!", "<Makefile> <.gitignore> </srv/app/main.py>"],
  ["Look at src/a.ts#parse or [it](lib/é.rb).", "<src/a.ts> parse@src/a.ts <lib/é.rb>"],
  ["認証はsrc/auth.tsで、`docs/認証.md`と docs/設計.md を参照。", "<src/auth.ts> <docs/認証.md> <docs/設計.md>"],
  ["Routes are in app/[id]/page.tsx and `docs/my notes.md`", "<app/[id]/page.tsx> <docs/my notes.md>"],
  [
    "Call foo(), loadUser, MAX_SIZE, Pool.take, io::read and Cart#total.",
    "foo loadUser MAX_SIZE Pool.take io.read Cart.total",
  ],
  ["The parse function returns early; class Session holds it.", "parse Session"],
  ["The function merge in lib/utils.js is slow", "merge@lib/utils.js <lib/utils.js>"],
  [
    "`parse(text, strict)` in src/a.ts and `parse` in src/b.ts differ",
    "parse@src/a.ts <src/a.ts> parse@src/b.ts <src/b.ts>",
  ],
  ["In a.ts, `parse` calls `scan` from b.ts", "<a.ts> parse@a.ts scan@b.ts <b.ts>"],
  ["`load` (src/a.ts) is lazy. `save` writes out.json", "load@src/a.ts <src/a.ts> save <out.json>"],
  [
    "We use react 18, zod@4.1, pydantic v2.5, django==4.2 and Go 1.22.",
    "react=18 zod=4.1 pydantic=2.5 django=4.2 Go=1.22",
  ],
  ["`@scope/ui` is pinned to 2.1 and needs node 20+", "@scope/ui=2.1 node=20+"],
  ["Use Node.js and/or https://example.com/a.ts by 12/25/2026, e.g. 1/2 of file(s), waiting 30 seconds", ""],
  ["We will add src/new.ts. `cache` does not exist yet.", "<src/new.ts> (planned) cache (planned)"],
  [
    "We deleted src/old.ts and `oldRun`. a.py was removed.",
    "<src/old.ts> (removed) oldRun@src/old.ts (removed) <a.py> (removed)",
  ],
  ["Renamed `load` to `fetchAll`. It used to live in b.go", "load (removed) fetchAll <b.go> (removed)"],
  ["`prune` deleted the rows, so we removed the retry from `fetch`", "prune fetch"],
  ["Example:\n```ts\nimport a from './b.ts'\n```\nThen run main.py", "<main.py>"],
])("%s", (text, expected) => {
  expect(summary(text)).toBe(expected);
});

test.each(["The `send` method of `Client` retries", "`Client`'s `send` retries", "send() on the Client class retries"])(
  "%s names an owner",
  (text) => {
    expect(findCitations(text).find(({ name }) => name === "send").owner).toBe("Client");
  },
);

test.each([
  ["merge in lib/a.js mutates", { name: "merge", path: "lib/a.js", marking: "weak" }],
  ["`Response.json` throws", { name: "Response.json", marking: "weak" }],
  ["We are on version 18 of react", { name: "react", version: "18" }],
])("%s has a second reading", (text, expected) => {
  expect(findCitations(text)).toContainEqual(expect.objectContaining(expected));
});

test("a doubtful shape is offered as weak", () => {
  expect(findCitations("It is in server/routes")).toMatchObject([
    { kind: "path", path: "server/routes", marking: "weak" },
  ]);
});

test("any text gives only citations that it contains", () => {
  const piece = fc.oneof(
    fc.constantFrom(..."`/.#:()@ \n_", "a", "Bc", "ts", "1", " in ", "class "),
    fc.string({ unit: "grapheme", maxLength: 3 }),
  );
  const property = fc.property(fc.array(piece, { maxLength: 60, size: "max" }), (pieces) => {
    const text = pieces.join("");
    for (const found of findCitations(text)) {
      expect(text).toContain(found.text);
      expect(found.name ?? found.path).not.toBe("");
    }
  });
  fc.assert(property, { seed: 4, numRuns: 2_000 });
});
