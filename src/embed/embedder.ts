import { Tokenizer } from "@huggingface/tokenizers";
import { UserError } from "../base/errors.ts";
import { verifyModel } from "./install.ts";
import { type Model, pathEndingIn } from "./models.ts";
import { type Passage, passageCutter } from "./passages.ts";
import { inverseLength } from "./quantise.ts";
import { openSession, type RuntimeOptions, runTokens } from "./runtime/open.ts";

export type { Passage };

/** Every vector has unit length. */
export interface Embedder {
  model: Model;
  runtime: "native" | "wasm";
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
  const unsound = await verifyModel(folder, model);
  if (unsound.length > 0) {
    const problem = `The model ${model.name} in ${folder} is missing or damaged (${unsound.join(", ")})`;
    throw new UserError(`${problem}. Run \`moorline setup\` to fetch it.`);
  }
  const tokenizer = new Tokenizer(await Bun.file(pathEndingIn("tokenizer.json", folder, model)).json(), {});
  const { session, runtime, fallbackReason } = await openSession(pathEndingIn(".onnx", folder, model), options);
  const queryWindows = passageCutter(tokenizer, model.queryPrefix, model.maxTokens);
  const embedPassage = async ({ ids }: Passage): Promise<Float32Array> => pool(await runTokens(session, ids), model);
  return {
    model,
    runtime,
    fallbackReason,
    embedQuery: (text) => embedPassage(queryWindows(text).next().value as Passage),
    passages: passageCutter(tokenizer, model.passagePrefix, model.maxTokens),
    embedPassage,
  };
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
