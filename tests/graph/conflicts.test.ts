import { expect, test } from "bun:test";
import { judgePair } from "../../src/knowledge/graph/judge-pair.ts";
import { statementOf } from "../../src/knowledge/graph/statement.ts";
import pairs from "../fixtures/note-pairs.json";
import { agent, PATIENT } from "../hooks/agent.ts";
import { sandbox } from "../support/sandbox.ts";
import { storeNotes } from "./notes.ts";

const judge = ([older, newer]: string[], closeness = 0) => judgePair(statementOf(older), statementOf(newer), closeness);

test("the words alone find most conflicts and flag no parallel note", () => {
  const { replacement, duplicate, distinct } = pairs.tuning;
  expect(distinct.filter((pair) => judge(pair))).toEqual([]);
  expect(replacement.filter((pair) => judge(pair) === "replacement").length / replacement.length).toBeGreaterThan(0.8);
  expect(duplicate.filter((pair) => judge(pair) === "duplicate").length / duplicate.length).toBeGreaterThan(0.7);
});

test("another value in a slot that holds one is a replacement, and one more of many is not", () => {
  const { replacement, distinct } = pairs.values;
  expect(distinct.filter((pair) => judge(pair))).toEqual([]);
  expect(replacement.filter((pair) => judge(pair) === "replacement").length / replacement.length).toBeGreaterThan(0.9);
});

test.each([["--kind=decision"], ["--kind=preference"], ["--pin"]])(
  "a replaced note saved with %s never comes alone",
  async (flag) => {
    const box = await sandbox({ model: true, env: PATIENT });
    box.commit({ "README.md": "A shop" });
    const older = await box.json(["remember", "We deploy on Heroku", flag]);
    await storeNotes(box, ["Run the migrations before you deploy", "We support Postgres", "We support MySQL"]);
    const newer = await box.json(["remember", "We deploy on Render", "--wait"]);
    expect(newer.conflicts).toMatchObject([{ id: older.id, kind: "replacement" }]);
    expect((await box.json(["conflicts"])).conflicts).toHaveLength(1);

    expect(await box.found("Heroku", ["--limit", "1"])).toEqual(["We deploy on Render"]);
    const given = [
      (await box.run(["search", "Heroku"])).stdout,
      (await box.run(["context", "--task", "add a Heroku dyno"])).stdout,
      (await box.run(["context"])).stdout,
      await agent(box, "claude").start(),
      await agent(box, "claude").prompt("How do I deploy this on Heroku?"),
    ];
    for (const text of given) {
      expect(text.match(/We deploy on Render/g)).toHaveLength(1);
      expect(text).toMatch(new RegExp(`(see newer|replaced by) ${newer.id.slice(0, 8)}\\W+We deploy on Heroku`));
    }
  },
);

test.each([
  ["The API calls the worker", "The worker calls the API"],
  ["Convert a Blob to a Buffer", "Convert a Buffer to a Blob"],
  ["Good:\n```js\nretry(3)\n```", "Good:\n```js\nretry(5)\n```"],
  ["Ticket 12 is done", "Ticket 13 is done"],
])("%j and %j both stand, however close in meaning", (older, newer) => {
  expect(judge([older, newer], 1)).toBeUndefined();
});

test("a save names the note that it seems to replace, and superseding settles it", async () => {
  const box = await sandbox();
  const crowd = Array.from({ length: 300 }, (_, index) => `Request ${index} hit a timeout in module m${index}`);
  const [npm, timeout] = await storeNotes(box, ["we use npm", "The request timeout is 30 seconds", ...crowd]);
  const pnpm = await box.json(["remember", "we use pnpm"]);
  expect(pnpm.conflicts).toMatchObject([{ id: npm, kind: "replacement" }]);
  expect((await box.json(["remember", "The request timeout is 2 minutes"])).conflicts).toMatchObject([{ id: timeout }]);
  expect((await box.json(["remember", "we use yarn", "--project", "other"])).conflicts).toEqual([]);
  await box.json(["supersede", npm, pnpm.id]);
  expect((await box.json(["conflicts"])).conflicts).toMatchObject([{ older: { id: timeout } }]);
});

test("a dismissal outlasts a rebuild, a rewording ends a suspicion, and a link declares one", async () => {
  const box = await sandbox();
  const open = async () => (await box.json(["conflicts"])).conflicts.map(({ kind, newer }) => [kind, newer.id]);
  const [a, b, c, d] = await storeNotes(box, ["we use npm", "we use pnpm", "Prefer tabs", "Prefer spaces"]);
  await box.json(["graph", "rebuild", "--yes"]);
  expect(await open()).toEqual([
    ["replacement", d],
    ["replacement", b],
  ]);
  await box.json(["conflicts", "dismiss", b, a]);
  await box.json(["revise", c, "Makefiles need tabs"]);
  await box.json(["graph", "rebuild", "--yes"]);
  expect(await open()).toEqual([]);
  await box.json(["link", a, c, "--type", "contradicts"]);
  expect(await open()).toEqual([["contradiction", c]]);
});

test("the worker finds conflicts among imported notes", async () => {
  const box = await sandbox({ model: true });
  const [older, newer] = await storeNotes(box, [
    "Errors are reported to Sentry",
    "We send errors to Sentry",
    "Use tabs",
  ]);
  await box.json(["status", "--wait"]);
  expect((await box.json(["conflicts"])).conflicts).toMatchObject([
    { kind: "duplicate", older: { id: older }, newer: { id: newer } },
  ]);
});
