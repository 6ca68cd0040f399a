import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { cpSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { findModel, modelKey } from "../../src/models/embed/models.ts";
import { meaningfulWords } from "../../src/models/embed/words.ts";
import { MIGRATIONS } from "../../src/store/db/migrations.ts";
import { storePath } from "../../src/store/db/store.ts";
import { assertSound } from "../faults/soundness.ts";
import { testModels } from "../support/models.ts";
import { type Sandbox, sandbox } from "../support/sandbox.ts";
import { tempFolder, writeFiles } from "../support/temp.ts";

const DEFAULT = "all-MiniLM-L6-v2";
/** Each reply, and a question about it that shares none of its words. Model-labelled. */
const REPLIES = {
  "Switched the storage from MongoDB to Postgres": "which database?",
  "Thumbnails and photos are resized to WebP": "image compression",
  "Invoices round to whole cents": "billing money precision",
};

const importReplies = (box: Sandbox, texts: string[]) =>
  box.importLines(
    texts.map((text, n) => ({ text, speaker: "assistant", session: `chat-${n}` })),
    ["--wait"],
  );
const spaces = (box: Sandbox) =>
  box.sql("SELECT kind, model FROM entries JOIN vectors USING (hash) ORDER BY 1, 2").map((row) => row.join(" "));

test("a text's words are those of its prose and identifiers, without function words, hashes or encoded data", () => {
  const text = "The parseHTTPHeader call in retry_queue.ts is at 9fceb02d0ae598e95dc970b74767f19372d61af8.";
  expect(meaningfulWords(text, false)).toEqual(["parse", "http", "header", "call", "retry", "queue", "ts"]);
  expect(meaningfulWords("Größe базы 数据库连接", false)).toEqual(["größe"]);
  expect(meaningfulWords("Größe базы 数据库连接", true).join(" ")).toMatch(/^größe базы 数据.* 连接$/);
});

test("one accented word does not change how the others are read", () => {
  const property = fc.property(fc.string({ maxLength: 80 }), (text) => {
    expect(meaningfulWords(`${text} café`, false)).toEqual([...meaningfulWords(text, false), "café"]);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("replies and code are found by other words, also by a new worker, and unrelated questions find nothing", async () => {
  const box = await sandbox({ model: true });
  box.commit({
    "a.py": "def delay_between_attempts(n):\n    return sleep(2 ** n)\n",
    "b.py": "def paint_button(colour):\n    return draw(colour)\n",
  });
  // Among this many, the model reads no reply, and only the words count.
  const crowd = Array.from({ length: 120 }, (_, n) => `Step ${n} is done`);
  await importReplies(box, [...Object.keys(REPLIES), "404", "Привет", ...crowd]);
  await box.json(["index", "--wait"]);
  await box.run(["worker", "--stop"]);

  for (const [reply, question] of Object.entries(REPLIES)) expect((await box.found(question))[0]).toBe(reply);
  expect((await box.found("wait and retry", ["--in", "code"]))[0]).toContain("delay_between_attempts");
  expect(await box.found("who won the world cup?")).toEqual([]);
  expect(await box.found("404")).toEqual(["404"]);

  const [{ id }] = (await box.json(["search", "which database?"])).hits;
  await box.json(["forget", id, "--purge", "--yes"]);
  assertSound(box);
  expect(await box.found("which database?")).not.toContainEqual(expect.stringContaining("Postgres"));
});

test("a speaker's role is no part of a message's meaning", async () => {
  const box = await sandbox({ model: true });
  const answer = "Only admins may delete an account, and guests have read access";
  const said = [
    { speaker: "user", text: "yes" },
    { speaker: "assistant", text: answer },
  ];
  await box.importLines(
    said.map((line, n) => ({ ...line, session: `chat-${n}` })),
    ["--wait"],
  );
  const { vector } = await box.json(["rank", "user permissions"]);
  expect(JSON.stringify(vector[0])).toContain("Only admins");
});

test("a multilingual model finds replies across languages, spaced or not", async () => {
  const model = "paraphrase-multilingual-MiniLM-L12-v2";
  await testModels(model);
  const box = await sandbox({ model: true, env: { MOORLINE_MODEL: model } });
  const replies = {
    我们把照片上传到服务器: "upload photos",
    "Пароль пользователя хранится зашифрованным": "encrypted password",
  };
  await importReplies(box, [...Object.keys(replies), ...Object.keys(REPLIES).slice(-1)]);
  for (const [reply, question] of Object.entries(replies)) expect((await box.found(question))[0]).toBe(reply);
});

test("an upgrade keeps the vectors of notes and those that were paid for, and makes the others anew", async () => {
  const box = await sandbox({ model: true });
  await box.json(["remember", "Releases go out on Tuesdays"]);
  await importReplies(box, ["Invoices round to whole cents"]);
  await box.run(["worker", "--stop"]);
  const [local, paid] = [modelKey(findModel(DEFAULT)), modelKey(findModel("openai:small 384"))];
  {
    // Takes the store back to before the migration. The note is given the reply's vector, to tell if it is made again.
    using db = new Database(storePath(box.home));
    const version = MIGRATIONS.findIndex((sql) => sql.includes("CREATE TABLE vector_signs"));
    db.run(`DROP TABLE vector_signs; DROP INDEX entries_preferred; PRAGMA user_version = ${version}`);
    db.run("UPDATE vectors SET model = ?, data = (SELECT data FROM vectors WHERE model LIKE '%+words%')", [local]);
    db.run("INSERT INTO vectors SELECT hash, ?, data FROM vectors JOIN entries USING (hash) WHERE kind = 'message'", [
      paid,
    ]);
  }
  expect(await box.found("billing money precision", ["--in", "notes"])).toEqual(["Releases go out on Tuesdays"]);
  await box.json(["status", "--wait"]);

  expect(spaces(box)).toEqual([`message ${local}+words1`, `message ${paid}`, `note ${local}`]);
  expect(await box.found("billing money precision", ["--in", "sessions"])).toEqual(["Invoices round to whole cents"]);
});

test("a model's clustering prompt is used for links and the projection, and its other prompts for search", async () => {
  const notes = ["Orders are stored in Postgres", "The Postgres database holds every order", "Indent with two spaces"];
  const withPrompts = async (prompts: object) => {
    const own = writeFiles(tempFolder(), {
      "config.json": '{"hidden_size": 384, "vocab_size": 30522}',
      "config_sentence_transformers.json": JSON.stringify({ prompts }),
    });
    cpSync(join(await testModels(), DEFAULT), own, { recursive: true });
    const box = await sandbox({ env: { MOORLINE_MODEL: own } });
    for (const text of notes) await box.json(["remember", text, "--wait"]);
    const searched = box.sql("SELECT hex(data) FROM vectors WHERE model NOT LIKE '%+clustering' ORDER BY hash");
    return { box, searched, links: box.sql("SELECT weight FROM auto_links").flat() };
  };
  const plain = await withPrompts({});
  const { box, searched, links } = await withPrompts({ clustering: "clustering: " });

  expect(searched).toEqual(plain.searched);
  expect((await box.found("which database?"))[0]).toContain("Postgres");
  expect(links).toHaveLength(plain.links.length);
  expect(links).not.toEqual(plain.links);
  expect((await box.json(["graph", "projection"])).points).toHaveLength(3);
  box.sql("DELETE FROM vectors WHERE model LIKE '%+clustering'");
  expect((await box.json(["graph", "projection"])).unembedded).toBe(3);
});
