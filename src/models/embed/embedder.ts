import { calibrate } from "./calibrate.ts";
import { loadModel } from "./load.ts";
import type { Model } from "./models.ts";
import { type Passage, passageCutter } from "./passages.ts";
import { inverseLength } from "./quantise.ts";
import { type RuntimeOptions, runTokens } from "./runtime/open.ts";
import type { Purpose } from "./spaces.ts";

/** Lets more urgent work go first. */
export type Pause = () => Promise<void>;

/** One run of the model takes about this many tokens of short texts, so that a query does not wait long behind it. */
const TOKENS_PER_RUN = 128;

/** Every vector has unit length. */
export interface Embedder {
  model: Model;
  runtime: "native" | "wasm" | "provider";
  /** Why `auto` did not get the native runtime. */
  fallbackReason?: string;
  /** Reads as much of the text as fits in one window. */
  embedQuery(text: string): Promise<Float32Array>;
  /** Overlapping windows that cover the text: at least one, and made as they are read. */
  passages(text: string, purpose?: Purpose): Iterable<Passage>;
  embedPassage(passage: Passage): Promise<Float32Array>;
  /** The vectors of many words or short texts, each read on its own. */
  embedShort(texts: string[], pause: Pause): Promise<Map<string, Float32Array>>;
}

export interface EmbedderOptions extends RuntimeOptions {
  model: Model;
  /** The models folder. */
  folder: string;
}

export async function loadEmbedder(options: EmbedderOptions): Promise<Embedder> {
  const { model, folder } = options;
  const { tokenizer, session, runtime, fallbackReason } = await loadModel(model, folder, options);
  const cutter = (prefix: string): ReturnType<typeof passageCutter> =>
    passageCutter(tokenizer, prefix, model.maxTokens);
  const windows = {
    query: cutter(model.queryPrefix),
    search: cutter(model.passagePrefix),
    clustering: cutter(model.clustering?.prefix ?? model.passagePrefix),
  };
  const embedPassage = async ({ ids }: Passage): Promise<Float32Array> => pool(await runTokens(session, [ids]), model);
  const embedder: Embedder = {
    model,
    runtime,
    fallbackReason,
    embedQuery: (text) => embedPassage(windows.query(text).next().value as Passage),
    passages: (text, purpose = "search") => windows[purpose](text),
    embedPassage,
    async embedShort(texts, pause) {
      const vectors = new Map<string, Float32Array>();
      const inputs = [...new Set(texts)].map((text) => ({ ...(windows.search(text).next().value as Passage), text }));
      // Texts of one length go together, so that none needs padding.
      for (const [length, waiting] of Map.groupBy(inputs, ({ ids }) => ids.length)) {
        while (waiting.length > 0) {
          const batch = waiting.splice(0, Math.ceil(TOKENS_PER_RUN / length));
          await pause();
          const states = await runTokens(
            session,
            batch.map(({ ids }) => ids),
          );
          const size = length * model.dimensions;
          for (const [row, { text }] of batch.entries())
            vectors.set(text, pool(states.subarray(row * size, (row + 1) * size), model));
        }
      }
      return vectors;
    },
  };
  if (!model.stamp) return embedder;
  const clustering = model.clustering && { ...model.clustering, similarity: await calibrate(embedder, "clustering") };
  return { ...embedder, model: { ...model, similarity: await calibrate(embedder), clustering } };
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
