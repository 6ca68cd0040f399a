import { statSync } from "node:fs";
import { join } from "node:path";
import table from "../../assets/models.json";
import { UserError } from "../base/errors.ts";

export interface ModelFile {
  /** Relative to the hub repository, and to the model's own folder once installed. */
  path: string;
  sha256: string;
  bytes: number;
}

export interface Model {
  name: string;
  repo: string;
  revision: string;
  files: ModelFile[];
  pooling: "mean" | "cls";
  queryPrefix: string;
  passagePrefix: string;
  dimensions: number;
  /** The longest input, counting the prefix and the special tokens. */
  maxTokens: number;
  multilingual: boolean;
  /** A query's typical cosine with unrelated text, and the cosine from which a hit is plausibly on topic. */
  similarity: { unrelated: number; related: number };
}

export const MODELS = table as readonly Model[];

/** Raise this when a change to passages or to their packing makes stored vectors unusable. */
const VECTOR_FORMAT = 1;

export function findModel(name: string): Model {
  const model = MODELS.find((row) => row.name === name);
  if (model) return model;
  const names = MODELS.map((row) => row.name).join(", ");
  throw new UserError(`There is no model called ${JSON.stringify(name)}. Choose one of: ${names}.`);
}

/** Vectors can be compared only if they were made under the same key. */
export function modelKey(model: Model): string {
  const { files, pooling, queryPrefix, passagePrefix, dimensions, maxTokens } = model;
  const checksums = files.map((file) => file.sha256);
  const recipe = [VECTOR_FORMAT, checksums, pooling, queryPrefix, passagePrefix, dimensions, maxTokens];
  return `${model.name}@${Bun.SHA256.hash(JSON.stringify(recipe), "hex").slice(0, 8)}`;
}

export function installedPath(modelsFolder: string, model: Model, file: ModelFile): string {
  return join(modelsFolder, model.name, file.path);
}

/** Where the model's file with this ending is installed. Publishers name their weights in many ways. */
export function pathEndingIn(ending: ".onnx" | "tokenizer.json", modelsFolder: string, model: Model): string {
  const file = model.files.find(({ path }) => path.endsWith(ending));
  if (!file) throw new Error(`The row for ${model.name} has no ${ending} file.`);
  return installedPath(modelsFolder, model, file);
}

/** Looks at sizes only. `verifyModel` reads the content. */
export function isInstalled(modelsFolder: string, model: Model): boolean {
  return model.files.every(
    (file) => statSync(installedPath(modelsFolder, model, file), { throwIfNoEntry: false })?.size === file.bytes,
  );
}
