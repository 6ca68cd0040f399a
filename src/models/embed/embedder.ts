import { calibrate } from "./calibrate.ts";
import { loadModel } from "./load.ts";
import type { Model } from "./models.ts";
import { type Passage, passageCutter } from "./passages.ts";
import { inverseLength } from "./quantise.ts";
import { type RuntimeOptions, runTokens } from "./runtime/open.ts";

/** Every vector has unit length. */
export interface Embedder {
  model: Model;
  runtime: "native" | "wasm" | "provider";
  /** Why `auto` did not get the native runtime. */
  fallbackReason?: string;
  /** Reads as much of the text as fits in one window. */
  embedQuery(text: string): Promise<Float32Array>;
  /** Overlapping windows that cover the text: at least one, and made as they are read. */
  passages(text: string): Iterable<Passage>;
  embedPassage(passage: Passage): Promise<Float32Array>;
}

export interface EmbedderOptions extends RuntimeOptions {
  model: Model;
  /** The models folder. */
  folder: string;
}

export async function loadEmbedder(options: EmbedderOptions): Promise<Embedder> {
  const { model, folder } = options;
  const { tokenizer, session, runtime, fallbackReason } = await loadModel(model, folder, options);
  const queryWindows = passageCutter(tokenizer, model.queryPrefix, model.maxTokens);
  const embedPassage = async ({ ids }: Passage): Promise<Float32Array> => pool(await runTokens(session, ids), model);
  const embedder: Embedder = {
    model,
    runtime,
    fallbackReason,
    embedQuery: (text) => embedPassage(queryWindows(text).next().value as Passage),
    passages: passageCutter(tokenizer, model.passagePrefix, model.maxTokens),
    embedPassage,
  };
  return model.stamp ? { ...embedder, model: { ...model, similarity: await calibrate(embedder) } } : embedder;
}

/** `states` holds a vector for each token. Scaling their sum to unit length gives the same as scaling their mean. */
function pool(states: Float32Array, { dimensions, pooling }: Model): Float32Array {
  const sum = new Float32Array(dimensions);
  const end = pooling === "cls" ? dimensions : states.length;
  for (let token = 0; token < end; token += dimensions) {
    for (let i = 0; i < dimensions; i++) sum[i] = (sum[i] ?? 0) + (states[token + i] ?? 0);
  }
  const scale = inverseLength(sum);
  return sum.map((value) => value * scale);
}
