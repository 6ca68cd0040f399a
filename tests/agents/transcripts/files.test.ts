import { describe, expect, test } from "bun:test";
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { UserError } from "../../../src/base/errors.ts";
import { tempFolder } from "../../support/temp.ts";
import { TRANSCRIPT_BUILDERS, type TranscriptBuilder } from "../../support/transcripts.ts";
import { readAll, readBuilt, said } from "./reading.ts";

function write(content: string | Uint8Array, name = "t.jsonl") {
  const path = join(tempFolder(), name);
  writeFileSync(path, content);
  return path;
}

const STEPS: ((built: TranscriptBuilder, text: string) => unknown)[] = [
  (built, text) => built.user(text),
  (built, text) => built.assistant(text),
  (built, text) => built.reasoning(text),
  (built, text) => built.command("make", text, text.length % 2),
  (built, text) => built.command("moorline search x", text),
  (built, text) => built.mcp("moorline", "remember", { text }, "Saved"),
  (built, text) => built.injected(text),
  (built, text) => built.compact(text),
  (built) => built.edit("/a.ts"),
];
const steps = fc.array(fc.tuple(fc.constantFrom(...STEPS), fc.string({ unit: "binary" })), { minLength: 3 });

describe.each(TRANSCRIPT_BUILDERS)("files of %s", (_name, start) => {
  const { client } = start();

  test("any split into appends gives the same turns, events and archive", async () => {
    const property = fc.asyncProperty(steps, fc.array(fc.nat()), async (script, cuts) => {
      const built = start();
      for (const [step, text] of script) step(built, text);
      const bytes = Buffer.from(built.text());
      const whole = await readAll(client, write(bytes), { reasoning: true });

      const path = write("");
      const parts = [];
      let from = 0;
      for (const to of [...cuts.map((cut) => cut % bytes.length), bytes.length].sort((a, b) => a - b)) {
        appendFileSync(path, bytes.subarray(from, to));
        from = to;
        parts.push(await readAll(client, path, { cursor: parts.at(-1)?.cursor, reasoning: true }));
      }
      for (const field of ["turns", "events", "archive"] as const) {
        expect(parts.flatMap((part): unknown[] => part[field])).toEqual(whole[field]);
      }
      expect(parts.some((part) => part.restarted)).toBe(false);
      expect(parts.at(-1)?.cursor).toEqual(whole.cursor);
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  }, 60_000);

  test("no value in any field of any row makes the reader throw", async () => {
    const built = start();
    for (const step of STEPS) step(built, "text");
    const property = fc.asyncProperty(fc.integer({ min: 3, max: 40 }), fc.jsonValue(), async (every, junk) => {
      let seen = 0;
      const spoil = (key: string, value: unknown) => (key && ++seen % every === 0 ? junk : value);
      const rows = built.text().trim().split("\n");
      const spoiled = rows.map((row) => JSON.stringify(JSON.parse(row, spoil)));
      const { turns, archive } = await readAll(client, write([rows[0], ...spoiled].join("\n")));
      expect(turns.every((turn) => typeof turn.text === "string" && Number.isFinite(turn.at))).toBe(true);
      expect(archive.every((row) => JSON.parse(row.json))).toBe(true);
    });
    await fc.assert(property, { seed: 2, numRuns: 150 });
  }, 60_000);

  test("a half-written line waits, and an unchanged file gives nothing", async () => {
    const text = start().user("First").user("Second").text();
    const cut = text.lastIndexOf("Second", client === "claude" ? text.lastIndexOf("turnPromptId") : undefined);
    const path = write(text.slice(0, cut));
    const first = await readAll(client, path);
    expect(said(first.turns)).toEqual(["user: First"]);
    expect((await readAll(client, path, { cursor: first.cursor })).batches).toEqual([]);
    appendFileSync(path, text.slice(cut));
    expect(said((await readAll(client, path, { cursor: first.cursor })).turns)).toEqual(["user: Second"]);
  });

  test("a rewritten, shortened or emptied file is read from its start, with the same ids", async () => {
    const built = start().user("One");
    const short = built.text();
    const path = write(built.assistant("Two").text());
    const { cursor, turns } = await readAll(client, path);
    for (const [content, count] of [
      [built.text().replaceAll("One", "Uno"), 2] as const,
      [short, 1],
      ["", 0],
    ] as const) {
      writeFileSync(path, content);
      const again = await readAll(client, path, { cursor });
      expect(again.restarted).toBe(true);
      expect(again.turns.map((turn) => turn.sourceId)).toEqual(turns.slice(0, count).map((turn) => turn.sourceId));
    }
  });

  test("a cursor carries over to the compressed file", async () => {
    const built = start().user("One");
    const { cursor } = await readBuilt(built);
    const path = write(Bun.zstdCompressSync(built.assistant("Two").text()), "t.jsonl.zst");
    expect(said((await readAll(client, path, { cursor })).turns)).toEqual(["assistant: Two"]);
    expect((await readAll(client, path)).turns).toEqual((await readBuilt(built)).turns);
  });

  test("junk lines, a byte order mark, CRLF and a missing last newline lose nothing", async () => {
    const built = start().user("One").assistant("Two");
    const text = `\ufeff${built.text().trim().replace("\n", '\n{"cut\n\n[1]\n\0\0\n').replaceAll("\n", "\r\n")}`;
    const { turns, batches } = await readAll(client, write(text));
    expect(turns).toEqual((await readBuilt(built)).turns);
    expect(batches.reduce((sum, batch) => sum + batch.skippedLines, 0)).toBe(3);
  });

  test("a long file comes in batches, and each cursor resumes where its batch ended", async () => {
    const built = start();
    for (let index = 0; index < 150; index++) built.user(`Step ${index}`).command("ls", "name\n".repeat(2000));
    const path = built.save(tempFolder());
    const { batches, turns, events } = await readAll(client, path);
    expect(batches.length).toBeGreaterThan(1);
    const rest = await readAll(client, path, { cursor: batches[0]?.cursor });
    expect([...(batches[0]?.turns ?? []), ...rest.turns]).toEqual(turns);
    expect([...(batches[0]?.events ?? []), ...rest.events]).toEqual(events);
  });

  test.each([150_000, 700_000])("a log of %d lines keeps both its ends, within the size of an entry", async (lines) => {
    const { turns } = await readBuilt(
      start()
        .user(`${'é "q"\n\u0001'.repeat(lines)}\nWhy?`)
        .assistant("Next"),
    );
    expect(turns.map(({ text }) => `${text.slice(0, 5)} ${text.slice(-4)}`)).toEqual(['é "q" Why?', "Next Next"]);
    expect(Buffer.byteLength(turns[0]?.text ?? "")).toBeWithin(250_000, 256_000);
  });

  test("private tags in the part of a giant line that is dropped still count", async () => {
    const log = "a line of the log\n".repeat(280_000);
    const opensThere = `${log}<private>${log}HIDDEN</private>\nWhy?`;
    const closesThere = `<private>HIDDEN${log}</private>${log}How?`;
    const { turns } = await readBuilt(start().user(opensThere).user(closesThere));
    expect(turns.map(({ text }) => text.includes("HIDDEN") || text.slice(-4))).toEqual(["Why?", "How?"]);
  });

  test("an unknown format is reported, with its rows redacted", async () => {
    const row = { speaker: "person", says: "DB_PASSWORD=tr0ub4dor <private>x</private>ok" };
    const { format, turns, archive } = await readAll(client, write(`${JSON.stringify(row)}\n`));
    expect([format, turns]).toEqual(["unknown", []]);
    expect(archive.map(({ json }) => JSON.parse(json))).toEqual([
      { ...row, says: "DB_PASSWORD=[redacted password] ok" },
    ]);
  });

  test("a missing or damaged file is an error that names it", async () => {
    for (const path of [join(tempFolder(), "gone.jsonl"), write("not compressed", "t.jsonl.zst"), tempFolder()]) {
      const error = await readAll(client, path).catch((error) => error);
      expect(error).toBeInstanceOf(UserError);
      expect(error.message).toContain(path);
    }
  });
});
