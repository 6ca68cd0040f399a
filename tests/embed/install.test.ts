import { expect, test } from "bun:test";
import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { installModel, verifyModel } from "../../src/models/embed/install.ts";
import { findModel, findReranker } from "../../src/models/embed/models.ts";
import { testModels } from "../support/models.ts";
import { sandbox } from "../support/sandbox.ts";
import { tempFolder, writeFiles } from "../support/temp.ts";

const CONTENT = "weights ".repeat(50_000);
const model = {
  name: "tiny",
  repo: "owner/tiny",
  revision: "abc",
  files: [{ path: "onnx/model.onnx", sha256: Bun.SHA256.hash(CONTENT, "hex"), bytes: CONTENT.length }],
};
const filesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true }).filter((each) => each.isFile());

test.each([
  ["cut short", () => new Response(CONTENT.slice(0, 1000)), /ended after 1000 of/],
  ["wrong", () => new Response(CONTENT.toUpperCase()), /its SHA-256 is/],
  ["too long", () => new Response(`${CONTENT}!`), /larger than the expected/],
  ["refused", () => new Response("no", { status: 503 }), /HTTP 503/],
])("a download that is %s leaves nothing behind, and can be tried again", async (_, faulty, message) => {
  let respond = faulty;
  await using hub = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => respond() });
  const options = { model, folder: tempFolder(), hub: hub.url.href };

  await expect(installModel(options)).rejects.toThrow(message);
  expect(filesIn(options.folder)).toEqual([]);
  respond = () => new Response(CONTENT);
  expect([await installModel(options), await installModel(options)]).toEqual(["installed", "present"]);
});

test("a mirror that serves only main will do", async () => {
  await using hub = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    routes: { "/owner/tiny/resolve/main/onnx/model.onnx": new Response(CONTENT) },
  });
  expect(await installModel({ model, folder: tempFolder(), hub: hub.url.href })).toBe("installed");
});

test("a supplied folder is checked like a download, and may hold a model that was converted elsewhere", async () => {
  const folder = tempFolder();
  const hub = "unused";
  const from = writeFiles(tempFolder(), { "onnx/model.onnx": CONTENT.toUpperCase() });
  await expect(installModel({ model, folder, hub, from })).rejects.toThrow(/fails its checksum/);

  const reranker = findReranker("ms-marco-MiniLM-L6-v2");
  await installModel({ model: reranker, folder, hub, from: await testModels() });
  expect(await verifyModel(folder, reranker)).toEqual([]);
});

test("the user's own ONNX folder serves as a model, on a scale that is measured", async () => {
  const own = writeFiles(tempFolder(), { "config.json": '\ufeff{"hidden_size": 384, "vocab_size": 30522}' });
  cpSync(join(await testModels(), "all-MiniLM-L6-v2"), own, { recursive: true });
  const box = await sandbox({ env: { MOORLINE_MODEL: own } });
  await box.json(["remember", "We chose Postgres over MongoDB", "--wait"]);

  expect(await box.found("which database?")).toEqual(["We chose Postgres over MongoDB"]);
  expect(await box.found("recipe for banana bread")).toEqual([]);
  expect(() => findModel(box.root)).toThrow(/is not a model. It needs tokenizer.json/);
});
