import { expect, test } from "bun:test";
import { sandbox } from "../support/sandbox.ts";

const linesOf = (stdout: string) =>
  stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

test("a line needs only text; messages keep their order, repeats and source; a second run adds nothing", async () => {
  const box = await sandbox();
  const turns = ["ok", "Use blue", "ok"].map((text) => ({ text, session: 7, speaker: "Ada" }));
  const lines = [
    { text: "plain" },
    ...turns,
    { text: "sourced", source: " Chat/Ü:1 ", kind: "Decision", extra: 1, id: 5 },
  ];

  expect(await box.importLines(lines)).toMatchObject({ imported: 5 });
  expect(await box.importLines(lines)).toMatchObject({ imported: 0, skipped: 5 });
  expect(linesOf((await box.run(["export"])).stdout).map(({ kind, text }) => `${kind} ${text}`)).toEqual([
    ...["note plain", "message ok", "message Use blue", "message ok", "decision sourced"],
  ]);
  expect((await box.json(["search", "sourced"])).hits[0].source).toBe(" Chat/Ü:1 ");
});

test("a bad line is reported with its number, the rest goes on, and the exit status shows it", async () => {
  const box = await sandbox();
  const lines = ['{"text":"one"}', '{"text":', '{"note":"x"}', '{"text":"x","created_at":"03/04/2026"}', "[1]"];
  const stdin = Buffer.concat([
    Buffer.from(`\ufeff${lines.join("\r\n")}\r\n\r\n`),
    Buffer.from('{"text":"café"}\n', "latin1"),
    Buffer.from('{"text":"two","tags":"a, b","source":null}'),
  ]);
  const { code, stdout } = await box.run(["import", "-", "--json"], { stdin });

  expect(code).toBe(1);
  expect(JSON.parse(stdout).errors).toEqual(
    [
      [2, "not valid JSON"],
      [3, '"text" is missing'],
      [4, "day or the month"],
      [5, "not a JSON object"],
      [7, "UTF-8"],
    ].map(([line, cause]) => ({ line, message: expect.stringContaining(cause) })),
  );
  expect((await box.json(["list"])).entries).toMatchObject([{ text: "two", tags: ["a", "b"] }, { text: "one" }]);
});

test("what was forgotten stays forgotten when its file is imported again", async () => {
  const box = await sandbox();
  const lines = [{ text: "a note" }, { text: "a turn", session: "s" }];
  await box.importLines(lines);
  for (const { id } of (await box.json(["list"])).entries) await box.json(["forget", id]);
  expect(await box.importLines(lines)).toMatchObject({ imported: 0 });
});

test("a line past the limit, or from a newer Moorline, is refused by name", async () => {
  const box = await sandbox();
  const lines = [`{"text":"${"x".repeat(65 << 20)}"}`, '{"moorline":2,"text":"later"}', '{"moorline":1,"text":"now"}'];
  const { code, stderr } = await box.run(["import", "-"], { stdin: lines.join("\n") });

  expect(code).toBe(1);
  expect(stderr).toMatch(/Line 1: .*64 MB.*\nLine 2: .*format 2, from a newer Moorline/);
  expect((await box.json(["list"])).entries).toMatchObject([{ text: "now" }]);
});
