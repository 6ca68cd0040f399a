import type { Architecture } from "../models.ts";
import { ELEMENT, Graph } from "./graph.ts";
import { openSafetensors, type Weights } from "./safetensors.ts";

/** Without VNNI, x64 sums pairs of products in 16 bits, which larger weights would overflow. */
const MATRIX_PEAK = 64;
const TABLE_PEAK = 127;

/**
 * Makes an int8 ONNX model of a BERT's or RoBERTa's published weights, for one unpadded sequence at a time. It gives
 * a vector for each token or, if the weights have a classifier, that one's score. The same input gives the same bytes.
 */
export function bertToOnnx(path: string, { heads, epsilon, firstPosition }: Architecture): Uint8Array {
  const weights = openSafetensors(path);
  const graph = new Graph();
  const floats = (name: string): string => {
    const { values, shape } = weights.read(name);
    return graph.constant(values, shape);
  };
  const indices = (...values: number[]): string => graph.constant(BigInt64Array.from(values, BigInt));
  const firstToken = (states: string): string => graph.node("Slice", [states, indices(0), indices(1), indices(1)]);

  const dense = (input: string, name: string): string => {
    const matrix = weights.read(`${name}.weight`);
    const { codes, scales } = quantiseRows(matrix, MATRIX_PEAK, "transposed");
    const operands = [graph.constant(codes, matrix.shape.toReversed()), graph.constant(scales)];
    return graph.node("DynamicQuantizeMatMul", [input, ...operands, "", floats(`${name}.bias`)]);
  };
  const addAndNormalise = (input: string, skipped: string, name: string): string => {
    const parameters = [floats(`${name}.LayerNorm.weight`), floats(`${name}.LayerNorm.bias`)];
    return graph.node("SkipLayerNormalization", [input, skipped, ...parameters], { epsilon });
  };

  const ids = graph.input("input_ids");
  const table = weights.read("embeddings.word_embeddings.weight");
  const { codes, scales } = quantiseRows(table, TABLE_PEAK);
  const words = graph.node("Mul", [
    graph.node("Cast", [graph.node("Gather", [graph.constant(codes, table.shape), ids])], { to: ELEMENT.float }),
    graph.node("Gather", [graph.constant(scales, [scales.length, 1]), ids]),
  ]);
  const end = graph.node("Add", [graph.node("Shape", [ids], { start: 1 }), indices(firstPosition)]);
  const positions = graph.node("Slice", [floats("embeddings.position_embeddings.weight"), indices(firstPosition), end]);
  const types = graph.node("Gather", [
    floats("embeddings.token_type_embeddings.weight"),
    graph.input("token_type_ids"),
  ]);
  let states = addAndNormalise(words, graph.node("Add", [types, positions]), "embeddings");

  const classifies = weights.has("classifier.weight");
  const hasLayer = (layer: number): boolean => weights.has(`encoder.layer.${layer}.output.dense.weight`);
  for (let layer = 0; hasLayer(layer); layer++) {
    const name = `encoder.layer.${layer}`;
    // A classifier reads the first token alone, so its last layer need not work out the others.
    const asking = classifies && !hasLayer(layer + 1) ? firstToken(states) : states;
    const projected = [
      dense(asking, `${name}.attention.self.query`),
      dense(states, `${name}.attention.self.key`),
      dense(states, `${name}.attention.self.value`),
    ];
    const mixed = graph.node("MultiHeadAttention", projected, { num_heads: heads });
    const attended = addAndNormalise(
      dense(mixed, `${name}.attention.output.dense`),
      asking,
      `${name}.attention.output`,
    );
    const widened = graph.node("Gelu", [dense(attended, `${name}.intermediate.dense`)]);
    states = addAndNormalise(dense(widened, `${name}.output.dense`), attended, `${name}.output`);
  }
  return graph.encode(classifies ? dense(graph.node("Tanh", [dense(states, "pooler.dense")]), "classifier") : states);
}

/** Each row gets a scale of its own, so that one large weight does not cost the others their precision. */
function quantiseRows(
  { shape: [rows = 0, columns = 0], values }: Weights,
  peak: number,
  layout?: "transposed",
): { codes: Int8Array; scales: Float32Array } {
  const codes = new Int8Array(values.length);
  const scales = new Float32Array(rows);
  for (let row = 0; row < rows; row++) {
    const line = values.subarray(row * columns, (row + 1) * columns);
    const scale = line.reduce((most, value) => Math.max(most, Math.abs(value)), 0) / peak || 1;
    scales[row] = scale;
    for (let column = 0; column < columns; column++) {
      codes[layout ? column * rows + row : row * columns + column] = Math.round((line[column] ?? 0) / scale);
    }
  }
  return { codes, scales };
}
