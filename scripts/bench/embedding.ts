// Usage: ORT_DISABLE_TELEMETRY=1 bun scripts/bench/embedding.ts [--threads N] [--texts N] [--runtime wasm]
import { join } from "node:path";
import { parseArgs } from "node:util";
import { SETTINGS } from "../../src/base/setting-table.ts";
import { type Embedder, loadEmbedder } from "../../src/models/embed/embedder.ts";
import { findModel, type Model, pathEndingIn } from "../../src/models/embed/models.ts";
import { testModels } from "../../tests/support/models.ts";
import { askPeer } from "./python.ts";

const ROOT = join(import.meta.dir, "../..");
const WARM_UP = 20;
const ROUNDS = 3;

export interface EmbeddingFigures {
  runtime: string;
  threads: number;
  texts: number;
  meanTokens: number;
  textsPerSecond: number;
  pythonTextsPerSecond: number;
  pythonVersion: string;
  /** Above 1 if Moorline is faster than the peer. */
  ratio: number;
}

export async function benchEmbedder(
  model: Model,
  runtime: Embedder["runtime"] = "native",
  threads = 1,
): Promise<Embedder> {
  return loadEmbedder({ model, folder: await testModels(model.name), runtime, threads, home: join(ROOT, ".cache") });
}

async function embedText(embedder: Embedder, text: string): Promise<Float32Array[]> {
  const vectors: Float32Array[] = [];
  for (const passage of embedder.passages(text)) vectors.push(await embedder.embedPassage(passage));
  return vectors;
}

/** Prose and code from Bun's documentation, in blocks that fit one window so that both sides do the same work. */
async function sampleTexts(embedder: Embedder, count: number): Promise<string[]> {
  const cwd = join(ROOT, "node_modules/bun-types");
  const texts: string[] = [];
  for (const path of [...new Bun.Glob("**/*.{md,mdx}").scanSync({ cwd, absolute: true })].sort()) {
    const blocks = (await Bun.file(path).text()).split(/\n(?=#+ )/);
    texts.push(...blocks.filter((block) => block.length > 80 && [...embedder.passages(block)].length === 1));
    if (texts.length >= count) break;
  }
  return texts.slice(0, count);
}

/** Text in, vector out, on both sides. They take turns, and each is given its best round. */
export async function benchEmbedding(
  options: { threads?: number; texts?: number; runtime?: Embedder["runtime"] } = {},
): Promise<EmbeddingFigures> {
  const { threads = 1, runtime = "native" } = options;
  const model = findModel(SETTINGS.model.fallback);
  const folder = await testModels();
  const embedder = await benchEmbedder(model, runtime, threads);
  const texts = await sampleTexts(embedder, options.texts ?? 300);
  const weights = pathEndingIn(".onnx", folder, model);
  const request = {
    weights,
    tokenizer: pathEndingIn("tokenizer.json", folder, model),
    threads,
    texts,
    warmUp: WARM_UP,
  };
  let seconds = Number.POSITIVE_INFINITY;
  let python = { seconds, version: "" };
  for (const text of texts.slice(0, WARM_UP)) await embedText(embedder, text);
  for (let round = 0; round < ROUNDS; round++) {
    const start = performance.now();
    for (const text of texts) await embedText(embedder, text);
    seconds = Math.min(seconds, (performance.now() - start) / 1000);
    const answer = await askPeer<typeof python>("embedding.py", request);
    if (answer.seconds < python.seconds) python = answer;
  }
  const tokens = texts.flatMap((text) => [...embedder.passages(text)]).reduce((sum, { ids }) => sum + ids.length, 0);
  return {
    runtime,
    threads,
    texts: texts.length,
    meanTokens: tokens / texts.length,
    textsPerSecond: texts.length / seconds,
    pythonTextsPerSecond: texts.length / python.seconds,
    pythonVersion: python.version,
    ratio: python.seconds / seconds,
  };
}

if (import.meta.main) {
  const { values } = parseArgs({
    options: {
      threads: { type: "string", default: "1" },
      texts: { type: "string", default: "300" },
      runtime: { type: "string" },
    },
  });
  const runtime = values.runtime === "wasm" ? "wasm" : "native";
  const figures = await benchEmbedding({ threads: Number(values.threads), texts: Number(values.texts), runtime });
  console.log(JSON.stringify(figures, null, 2));
}
