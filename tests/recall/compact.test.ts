import { expect, test } from "bun:test";
import { sandbox } from "../support/sandbox.ts";

const KEY = [
  "We decided to keep sessions in Postgres.",
  "The handler is in src/auth/login.ts.",
  "TypeError: cannot read token of undefined",
  "- rotate the signing key",
];
const word = (index) => index.toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[digit]);
const chatter = (from) =>
  Array.from({ length: 40 }, (_, index) => `Then I looked at the ${word(from + index)} part, which seemed fine.`);
const CONVERSATION = [
  ...[...chatter(0), `That took a while. ${KEY[0]} So much for that.`, ...chatter(100), KEY[1], KEY[2]],
  ...Array.from({ length: 200 }, (_, index) => `worker ${word(index)} failed`),
  ...["## Next steps", KEY[3], "", ...chatter(200)],
].join("\n");

test("decisions, paths, errors and open items outlast chatter and a flood of failures, in their order", async () => {
  const box = await sandbox();
  const compact = (stdin) => box.run(["compact", "-", "--budget", "100"], { stdin });
  const { stdout, stderr } = await compact(CONVERSATION);
  expect(stdout.length).toBeLessThanOrEqual(400);
  expect(stdout.split("\n").filter((line) => KEY.includes(line))).toEqual(KEY);
  expect(stderr).toMatch(/^Cut \d+ sentences \(\d+ errors\)\. About \d+ of 100 tokens\./);
  expect((await compact(`\ufeff${CONVERSATION.replaceAll("\n", "\r\n")}`)).stdout).toBe(stdout);
});

test("text that fits is unchanged, and one endless line is cut down", async () => {
  const box = await sandbox();
  expect((await box.json(["compact", "One.\n\n  Two."])).text).toBe("One.\n\n  Two.");
  const { text } = await box.json(["compact", "-", "--chars", "300"], { stdin: "a/b.".repeat(500_000) });
  expect(text.length).toBeWithin(50, 300);
  expect(await box.run(["compact", " "])).toMatchObject({ code: 2, stderr: expect.stringContaining("no text") });
});

test("over MCP it keeps to the budget and saves a hand-off, with nothing secret or private in it", async () => {
  const box = await sandbox();
  const token = `ghp_${"aB3dE6gH9".repeat(4)}`;
  const text = `${CONVERSATION}\n<private>\nWe decided to fire Bob.\n</private>\nTODO: revoke ${token}`;
  const answer = (await (await box.mcp()).call("context", { text, budget: 150, save: true })).text;
  expect(answer.length).toBeLessThanOrEqual(600);
  const saved = await box.json(["get", /Saved as (\w+)/.exec(answer)[1]]);
  expect(saved).toMatchObject({ kind: "diary", tags: ["hand-off"], text: expect.stringContaining("TODO: revoke") });
  expect([await box.filesHolding(token), await box.filesHolding("fire Bob")]).toEqual([[], []]);
  expect((await box.json(["context"])).text).toContain(KEY[0]);
});

test("read-only mode compacts, but refuses to save", async () => {
  const box = await sandbox({ env: { MOORLINE_MODE: "read-only" } });
  expect((await box.run(["compact", "Some text."])).stdout).toBe("Some text.\n");
  expect(await box.run(["compact", "Some text.", "--save"])).toMatchObject({ code: 1, stdout: "" });
  expect(box.sql("SELECT count(*) FROM entries")).toEqual([[0]]);
});

test("a sentence that an editor wrapped is kept whole", async () => {
  const sentence =
    "After a long look at the figures of the last quarter we decided that the\nnightly export stays as it is.";
  const text = [...chatter(0), sentence, ...chatter(100)].join("\n");
  expect((await (await sandbox()).json(["compact", text, "--budget", "80"])).text).toContain(
    sentence.replace("\n", " "),
  );
});
