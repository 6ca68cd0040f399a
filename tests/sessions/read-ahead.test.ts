import { expect, test } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import { loadSettings } from "../../src/base/settings.ts";
import { ingest } from "../../src/knowledge/sessions/ingest.ts";
import { openStore } from "../../src/store/db/store.ts";
import { ReadAhead } from "../../src/transfer/backfill/read-ahead.ts";
import { ClineTranscript } from "../agents/samples/cline.ts";
import { tempFolder } from "../support/temp.ts";
import { ClaudeTranscript } from "../support/transcripts.ts";

const SOURCE = { client: "claude", reasoning: false, metrics: false, onBatch() {} };
const talk = () => new ClaudeTranscript({ cwd: tempFolder() });
const newStore = () => openStore(loadSettings({ HOME: tempFolder() }).home, "write");
const WORDS = "SELECT text FROM entries WHERE kind = 'message' ORDER BY seq";

/** Longer than the thread may read ahead, so that it waits in the middle of the file. */
function longTalk() {
  const long = talk();
  for (let turn = 0; turn < 160; turn++) long.user(`Step ${turn}.`).assistant("It went as planned. ".repeat(2500));
  return long;
}

test("files that are passed over, missing or left half read do not disturb the next", async () => {
  const home = tempFolder();
  const [passed, half] = [longTalk().save(home), longTalk().save(home)];
  const [missing, last] = [`${home}/missing.jsonl`, talk().user("The aardwolf comes last.").save(home)];
  await using ahead = new ReadAhead({ client: "claude", reasoning: false, paths: [passed, half, missing, last] });
  for await (const batch of (await ahead.take(half, () => {})).batches) if (batch.turns.length > 0) break;
  expect(await ahead.take(missing, () => {})).toBeUndefined();
  const batches = await Array.fromAsync((await ahead.take(last, () => {})).batches);
  expect(batches.flatMap(({ turns }) => turns.map(({ text }) => text))).toEqual(["The aardwolf comes last."]);
});

test("what is appended after a file was read ahead is stored too", async () => {
  const home = tempFolder();
  const growing = talk().user("The first.");
  const path = growing.save(home);
  await using ahead = new ReadAhead({ client: "claude", reasoning: false, paths: [path] });
  const preread = await ahead.take(path, () => {});
  const batches = await Array.fromAsync(preread.batches);
  growing.user("The second.").save(home);
  using store = newStore();
  await ingest(store, { ...SOURCE, path, preread: { ...preread, batches } });
  expect(store.column(WORDS)).toEqual(["The first.", "The second."]);
});

test("a value that is marked after the scan, while the file is being stored, is hidden everywhere", async () => {
  const home = tempFolder();
  const growing = longTalk();
  const path = growing.save(home);
  await using ahead = new ReadAhead({ client: "claude", reasoning: false, paths: [path] });
  const preread = await ahead.take(path, () => {});
  let append = () => {
    const added = growing.user("Ask <private>Zyxwelda</private>.").assistant("I asked Zyxwelda.").text();
    writeFileSync(path, added.slice(readFileSync(path, "utf8").length), { flag: "a" });
    append = () => {};
  };
  using store = newStore();
  await ingest(store, { ...SOURCE, path, preread, onBatch: () => append() });
  expect(store.column(WORDS).at(-1)).toBe("I asked [redacted private].");
});

test("the thread ends while it waits for its batches to be taken", async () => {
  const path = longTalk().save(tempFolder());
  const ahead = new ReadAhead({ client: "claude", reasoning: false, paths: [path] });
  const { batches } = await ahead.take(path, () => {});
  await Bun.sleep(1000);
  await ahead[Symbol.asyncDispose]();
  // The rest is read on this thread, from where the other stopped.
  expect((await Array.fromAsync(batches)).flatMap(({ turns }) => turns)).toHaveLength(320);
});

test("the thread waits within a document too, whose offsets count steps", async () => {
  const home = tempFolder();
  const long = new ClineTranscript({ cwd: home });
  for (let turn = 0; turn < 160; turn++) long.user(`Step ${turn}.`).assistant("It went as planned. ".repeat(2500));
  const next = new ClineTranscript({ cwd: home }).user("As it was.");
  const paths = [long.save(home), next.save(home)];
  await using ahead = new ReadAhead({ client: "cline", reasoning: false, paths });
  await ahead.take(paths[0], () => {});
  await Bun.sleep(3000);
  next.user("Added meanwhile.").save(home);
  const batches = await Array.fromAsync((await ahead.take(paths[1], () => {})).batches);
  expect(batches.flatMap(({ turns }) => turns)).toHaveLength(2);
});
