import { expect, test } from "bun:test";
import { join } from "node:path";
import * as fc from "fast-check";
import { jsonObjects } from "../../../src/transfer/exchange/reading/json-objects.ts";
import { sandbox } from "../../support/sandbox.ts";
import { writeFiles } from "../../support/temp.ts";
import { entries, importChecked, texts, zip } from "./support.ts";

const said = (uuid: string, parent: string, day: number, sender: string, rest = {}) => ({
  uuid,
  parent_message_uuid: parent,
  sender,
  created_at: `2026-01-0${day}T00:00:00.000000Z`,
  text: uuid,
  content: [{ type: "text", text: uuid }],
  ...rest,
});
const THOUGHT = { type: "thinking", thinking: "pondering" };
const CLAUDE = [
  said("ask", "00000000-0000-4000-8000-000000000000", 1, "human", {
    attachments: [{ file_name: "a.txt", extracted_content: "pasted<private>hush</private>" }],
  }),
  said("retry", "ask", 3, "assistant", {
    text: "pondering retry",
    content: [THOUGHT, { type: "text", text: "retry" }],
  }),
  said("abandoned", "ask", 2, "assistant"),
];
const claudeChat = (chat_messages: object[]) => ({ uuid: "c1", name: "Tides", chat_messages });

const node = (parent: string | null, role: string, content: object, rest = {}) => ({
  parent,
  message: { author: { role }, content, ...rest },
});
const text = (...parts: unknown[]) => ({ content_type: "text", parts });
const gptChat = (id: string) => ({
  id,
  title: "Buoys",
  create_time: 1767225600.5,
  current_node: "answer",
  mapping: {
    root: { parent: null, message: null },
    system: node("root", "system", text("rules")),
    hidden: node("system", "user", text("profile"), { metadata: { is_visually_hidden_from_conversation: true } }),
    ask: node("hidden", "user", { content_type: "multimodal_text", parts: [{ asset_pointer: "x" }, `ask ${id}`] }),
    other: node("ask", "assistant", text("later, but not chosen"), { create_time: 1799999999 }),
    thought: node("ask", "assistant", { content_type: "thoughts", thoughts: [{ content: "pondering" }] }),
    call: node("thought", "assistant", text("search"), { recipient: "web" }),
    result: node("call", "tool", text("found")),
    answer: node(
      "result",
      "assistant",
      text('\ue200entity\ue202["word","answer"]\ue201\ue200cite\ue202turn0search1\ue201'),
      { create_time: 1767312000 },
    ),
  },
});

test("claude.ai: the branch that it ended on, with memories and project documents; then only new turns", async () => {
  const box = await sandbox();
  const project = {
    uuid: "p",
    name: "Harbour",
    prompt_template: "Be exact.",
    docs: [{ uuid: "d", filename: "spec.md", content: "Depths" }],
  };
  writeFiles(box.cwd, {
    "data.zip": await zip({
      "conversations.json": JSON.stringify([claudeChat(CLAUDE)]),
      "memories.json": JSON.stringify([{ conversations_memory: "Sails.", project_memories: { p: "Metric." } }]),
      "projects/p.json": JSON.stringify(project, null, 2),
      "users.json": '[{"email_address":"someone@example.invalid"}]',
    }),
    "grown.json": JSON.stringify([claudeChat([...CLAUDE, said("thanks", "retry", 4, "human")])]),
  });
  await importChecked(box, ["data.zip"], "chat-export");
  expect(texts(box)).toEqual([
    "ask",
    "a.txt\n\npasted",
    "retry",
    "Sails.",
    "Metric.",
    "Harbour\n\nBe exact.",
    "spec.md\n\nDepths",
  ]);
  expect(entries(box)[2]).toMatchObject({
    kind: "message",
    speaker: "assistant",
    session: "c1",
    topic: "Tides",
    created_at: "2026-01-03",
    project: null,
  });

  await box.json(["import", "grown.json", "--thinking"], { cwd: box.cwd });
  expect(texts(box).slice(7)).toEqual(["pondering", "thanks"]);
});

test("claude.ai: a manifest stands for the parts beside it, and an old export has no parents", async () => {
  const box = await sandbox();
  writeFiles(box.cwd, { "manifest-1.json": '{"files":[{"name":"conversations-000.zip"}]}' });
  expect((await box.run(["import", "manifest-1.json"])).stderr).toContain("Download them into its folder");

  const old = claudeChat([
    { uuid: "1", sender: "human", text: "one" },
    { uuid: "2", sender: "assistant", text: "two", content: [] },
  ]);
  writeFiles(box.cwd, {
    "conversations-000.zip": await zip({ "conversations.json": JSON.stringify([old]) }),
    "projects-000.zip": await zip({ "p.json": '{"uuid":"p","docs":[{"content":"three"}]}' }),
    "taxes.zip": "PK\x03\x04",
  });
  await box.json(["import", "manifest-1.json"]);
  expect(texts(box)).toEqual(["one", "two", "three"]);
});

test("ChatGPT: zipped, nested, split or unpacked, it is the same visible branch", async () => {
  const parts = {
    "conversations-000.json": JSON.stringify([{ title: "Empty" }, gptChat("a")]),
    "conversations-001.json": `\ufeff${JSON.stringify([gptChat("b")], null, 1)}`,
  };
  const box = await sandbox();
  writeFiles(box.cwd, {
    "portal.zip": await zip({ "User Online Activity/chats.zip": await zip(parts) }),
    "plain.zip": await zip(parts),
  });
  await importChecked(box, ["portal.zip"], "chat-export");
  expect(entries(box).map(({ speaker, text, created_at }) => [speaker, text, created_at])).toEqual(
    ["a", "b"].flatMap((id) => [
      ["user", `ask ${id}`, "2026-01-01T00:00:00.500Z"],
      ["assistant", "answer", "2026-01-02"],
    ]),
  );
  for (const path of ["plain.zip", writeFiles(join(box.root, "unpacked"), parts)]) {
    expect(await box.json(["import", path])).toMatchObject({ imported: 0, skipped: 4 });
  }
  expect(await box.json(["import", "plain.zip", "--thinking"])).toMatchObject({ imported: 2 });
});

test("a broken conversation and a file that was cut short are reported, and the rest goes on", async () => {
  const box = await sandbox();
  const [a, b, c] = ["a", "b", "c"].map((id) => JSON.stringify(gptChat(id)));
  writeFiles(box.cwd, { "x.json": `[${a},{"mapping":nonsense},${b},${c.slice(0, 90)}` });
  const { code, stderr } = await box.run(["import", "x.json"]);
  expect([code, stderr]).toEqual([
    1,
    "x.json, item 2: It is not valid JSON.\nx.json, item 4: The file ends in the middle. Download or copy it again.\n",
  ]);
  expect(texts(box)).toEqual(["ask a", "answer", "ask b", "answer"]);
});

test("an archive is refused if it is over the cap, understates its size, is cut short or is no export", async () => {
  const box = await sandbox({ env: { MOORLINE_IMPORT_UNPACKED_MB: "1" } });
  const large = Buffer.from(
    await zip({ "conversations.json": `[${" ".repeat(2 << 20)}${JSON.stringify(gptChat("a"))}]` }),
  );
  const understated = Buffer.from(large);
  understated.writeUInt32LE(1000, large.lastIndexOf("PK\x01\x02") + 24);
  const cases = [
    [large, "limit of 1 MB"],
    [understated, "cannot be unpacked"],
    [large.subarray(0, 200), "cannot be unpacked"],
    [await zip({ "a.txt": "a" }), "no chat export"],
  ];
  for (const [bytes, cause] of cases) {
    writeFiles(box.cwd, { "x.zip": bytes });
    expect(await box.run(["import", "x.zip"])).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
  }
  expect(texts(box)).toEqual([]);
});

test("an array's objects are found wherever its chunks end", async () => {
  const item = fc.dictionary(
    fc.string(),
    fc.oneof(fc.jsonValue(), fc.string({ unit: fc.constantFrom(...'"\\{}[]é') })),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(item), fc.integer({ min: 1, max: 40 }), async (items, size) => {
      const bytes = Buffer.from(JSON.stringify(items));
      async function* chunks() {
        for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
      }
      const expected = items
        .map((each) => JSON.stringify(each))
        .map((json) => (Buffer.byteLength(json) > 200 ? { fault: "too-large" } : { json }));
      expect(await Array.fromAsync(jsonObjects(chunks(), 200))).toEqual(expected);
    }),
    { seed: 6 },
  );
});
