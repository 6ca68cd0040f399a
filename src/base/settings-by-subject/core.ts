import { amount, choice, text } from "./kinds.ts";

export const CORE_SETTINGS = {
  mode: choice(
    ["trusted", "read-only", "restricted"],
    "`read-only` hides and refuses writes; `restricted` also withholds stored text.",
  ),
  model: text(
    "all-MiniLM-L6-v2",
    "The embedding model, or the full path of an ONNX folder. Changing it re-embeds everything in the background.",
  ),
  reranker: text("ms-marco-MiniLM-L6-v2", "The model behind `--rerank`. With `none`, `setup` does not fetch one."),
  models: text("models", "The folder that holds models, relative to the home."),
  hub: text("https://huggingface.co", "Where `setup` downloads models from."),
  runtime: choice(["auto", "native", "wasm"], "The inference runtime. `auto` is native when it loads, else WASM."),
  threads: amount(1, [1, 64], "Threads for native inference."),
  ranking_off: text("engagement", "The ranking stages to leave out, separated by commas, or `none`."),
  recency_days: amount(90, [1, 36_500], "The age at which an entry has lost half of its lead for being recent."),
  recency_weight: amount(0.04, [0, 1], "The share of its score that a very old entry loses. 0 turns recency off."),
  idle_seconds: amount(600, [0, 604_800], "How long the worker stays after its last query or job."),
};
