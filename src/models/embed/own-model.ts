import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { messageOf, UserError } from "../../base/errors.ts";
import type { Model } from "./models.ts";

const WEIGHTS = ["onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx"];
const MAX_TOKENS = 256;
/** The scale of similarity is measured once the model is loaded. */
const UNMEASURED = { unrelated: 0, related: 1 };

interface Configs {
  "config.json": { hidden_size: number; vocab_size: number };
  "1_Pooling/config.json": { pooling_mode_cls_token: boolean };
  "sentence_bert_config.json": { max_seq_length: number };
  "config_sentence_transformers.json": { prompts: Record<string, string> };
}

/** The `Model` for a folder laid out as sentence-transformers saves a model. */
export function describeOwnModel(folder: string): Model {
  const config = <Name extends keyof Configs>(name: Name): Partial<Configs[Name]> => readJson(join(folder, name));
  const weights = WEIGHTS.find((path) => existsSync(join(folder, path)));
  const { hidden_size: dimensions, vocab_size: vocabulary = 0 } = config("config.json");
  if (!weights || !dimensions || !existsSync(join(folder, "tokenizer.json"))) {
    throw new UserError(
      `${folder} is not a model. It needs tokenizer.json, a config.json with hidden_size, and model.onnx or onnx/model.onnx.`,
    );
  }
  const files = [weights, "tokenizer.json"].map((path) => ({ path, stat: statSync(join(folder, path)) }));
  const { prompts = {} } = config("config_sentence_transformers.json");
  const clustering = prompts.clustering ?? prompts.Clustering;
  return {
    name: folder,
    repo: "",
    revision: "",
    dimensions,
    files: files.map(({ path, stat }) => ({ path, sha256: "", bytes: stat.size })),
    stamp: files.map(({ stat }) => `${stat.size}:${stat.mtimeMs}`).join(),
    pooling: config("1_Pooling/config.json").pooling_mode_cls_token ? "cls" : "mean",
    queryPrefix: prompts.query ?? "",
    passagePrefix: prompts.document ?? prompts.passage ?? "",
    maxTokens: Math.min(config("sentence_bert_config.json").max_seq_length ?? MAX_TOKENS, MAX_TOKENS),
    // An English model's vocabulary is about half this size, or less.
    multilingual: vocabulary > 100_000,
    similarity: UNMEASURED,
    clustering: clustering ? { prefix: clustering, similarity: UNMEASURED } : undefined,
  };
}

function readJson(path: string): object {
  try {
    return existsSync(path) ? JSON.parse(new TextDecoder().decode(readFileSync(path))) : {};
  } catch (cause) {
    throw new UserError(`${path} cannot be read: ${messageOf(cause)}. Correct it, or choose another model.`, { cause });
  }
}
