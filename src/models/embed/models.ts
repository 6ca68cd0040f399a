import { statSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import table from "../../../assets/models.json";
import rerankers from "../../../assets/rerankers.json";
import { UserError } from "../../base/errors.ts";
import { describeOwnModel } from "./own-model.ts";

export interface ModelFile {
  /** Relative to the hub repository, and to the model's own folder once installed. */
  path: string;
  sha256: string;
  bytes: number;
  /** The published weights that `setup` converts into this file, where the hub offers no ONNX. */
  madeFrom?: ModelFile & { architecture: Architecture };
}

export interface Architecture {
  heads: number;
  epsilon: number;
  /** RoBERTa counts positions from 2. */
  firstPosition: number;
}

/** What it takes to fetch and check a model of any kind. */
export interface Download {
  name: string;
  repo: string;
  revision: string;
  files: ModelFile[];
  /** Changes when the model's files do. Only for the user's own folder, which has no checksums. */
  stamp?: string;
}

export interface Model extends Download {
  /** `PROVIDER:MODEL`, if a provider makes the vectors. */
  route?: string;
  pooling: "mean" | "cls";
  queryPrefix: string;
  passagePrefix: string;
  dimensions: number;
  /** The longest input, counting the prefix and the special tokens. */
  maxTokens: number;
  multilingual: boolean;
  /** A query's typical cosine with unrelated text, and the cosine from which a hit is plausibly on topic. */
  similarity: { unrelated: number; related: number };
  /** For a model with a prompt for comparing texts with each other: that prompt, and the cosines under it. */
  clustering?: { prefix: string; similarity: Model["similarity"] };
}

export const MODELS = table as readonly Model[];

/** The defaults for a provider's model, whose scale of similarity is measured on first use. */
const FROM_PROVIDER: Omit<Model, "name" | "dimensions"> = {
  repo: "",
  revision: "",
  files: [],
  pooling: "mean",
  queryPrefix: "",
  passagePrefix: "",
  maxTokens: 0,
  multilingual: true,
  similarity: { unrelated: 0, related: 1 },
};

/** Raise this when a change to passages or to their packing makes stored vectors unusable. */
const VECTOR_FORMAT = 1;

/** Finds a model by its name in the table, by the full path of a folder, or as `PROVIDER:MODEL DIMENSIONS`. */
export function findModel(name: string): Model {
  const [, route, dimensions] = /^([a-z][\w-]*:[!-~]+) ([1-9]\d{0,3})$/.exec(name) ?? [];
  if (route) return { ...FROM_PROVIDER, name, route, dimensions: Number(dimensions) };
  return isAbsolute(name) ? describeOwnModel(name) : rowNamed(MODELS, name, "or the full path of an ONNX folder");
}

export function findReranker(name: string): Download | undefined {
  return name === "none" ? undefined : rowNamed(rerankers, name, "or none");
}

function rowNamed<Row extends Download>(rows: readonly Row[], name: string, otherwise: string): Row {
  const found = rows.find((row) => row.name === name);
  if (found) return found;
  const names = rows.map((row) => row.name).join(", ");
  throw new UserError(`There is no model called ${JSON.stringify(name)}. Choose one of: ${names}, ${otherwise}.`);
}

/** Vectors can be compared only if they were made under the same key. */
export function modelKey(model: Model): string {
  const { files, pooling, queryPrefix, passagePrefix, dimensions, maxTokens } = model;
  const checksums = model.stamp ?? files.map((file) => file.sha256);
  const recipe = [VECTOR_FORMAT, checksums, pooling, queryPrefix, passagePrefix, dimensions, maxTokens];
  if (model.clustering) recipe.push(model.clustering.prefix);
  return `${model.name}@${Bun.SHA256.hash(JSON.stringify(recipe), "hex").slice(0, 8)}`;
}

export function installedPath(modelsFolder: string, model: Download, file: ModelFile): string {
  return resolve(modelsFolder, model.name, file.path);
}

/** Where the model's file with this ending is installed. Publishers name their weights in many ways. */
export function pathEndingIn(ending: ".onnx" | "tokenizer.json", modelsFolder: string, model: Download): string {
  const file = model.files.find(({ path }) => path.endsWith(ending));
  if (!file) throw new Error(`The row for ${model.name} has no ${ending} file.`);
  return installedPath(modelsFolder, model, file);
}

/** Whether the model's files are there, judged by their sizes. `verifyModel` checks their content. */
export function isInstalled(modelsFolder: string, model: Download): boolean {
  return model.files.every(
    (file) => statSync(installedPath(modelsFolder, model, file), { throwIfNoEntry: false })?.size === file.bytes,
  );
}
