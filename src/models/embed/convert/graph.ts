import protobuf from "protobufjs";

// The fields of onnx.proto that we write.
const SCHEMA = `syntax = "proto2";
  message Model { optional int64 version = 1; optional Graph graph = 7; repeated Opset opsets = 8; }
  message Opset { optional string domain = 1; optional int64 version = 2; }
  message Graph {
    repeated Node nodes = 1; optional string name = 2; repeated Tensor constants = 5;
    repeated Value inputs = 11; repeated Value outputs = 12;
  }
  message Node {
    repeated string inputs = 1; repeated string outputs = 2; optional string op = 4;
    repeated Attribute attributes = 5; optional string domain = 7;
  }
  message Attribute { optional string name = 1; optional float f = 2; optional int64 i = 3; optional int32 type = 20; }
  message Tensor { repeated int64 shape = 1; optional int32 type = 2; optional string name = 8; optional bytes data = 9; }
  message Value { optional string name = 1; optional Type type = 2; }
  message Type { optional TensorType tensor = 1; }
  message TensorType { optional int32 element = 1; }`;

export const ELEMENT = { float: 1, int8: 3, int64: 7 };
const ATTRIBUTE = { float: 1, int: 2 };
/** ONNX Runtime's own fused operators, which both of its builds have. */
const FUSED = "com.microsoft";
const FUSED_OPS = ["DynamicQuantizeMatMul", "MultiHeadAttention", "SkipLayerNormalization", "Gelu"];

/** An ONNX graph in the making. Each method gives the name of the value that it adds. */
export class Graph {
  readonly #nodes: object[] = [];
  readonly #constants: object[] = [];
  readonly #inputs: object[] = [];

  input(name: string): string {
    this.#inputs.push({ name, type: { tensor: { element: ELEMENT.int64 } } });
    return name;
  }

  constant(values: Float32Array | Int8Array | BigInt64Array, shape: number[] = [values.length]): string {
    const name = `c${this.#constants.length}`;
    const kind = values instanceof Float32Array ? "float" : values instanceof Int8Array ? "int8" : "int64";
    const data = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
    this.#constants.push({ name, shape, type: ELEMENT[kind], data });
    return name;
  }

  node(op: string, inputs: string[], settings: Record<string, number> = {}): string {
    const output = `v${this.#nodes.length}`;
    const attributes = Object.entries(settings).map(([name, value]) =>
      Number.isInteger(value) ? { name, i: value, type: ATTRIBUTE.int } : { name, f: value, type: ATTRIBUTE.float },
    );
    this.#nodes.push({ op, inputs, outputs: [output], attributes, domain: FUSED_OPS.includes(op) ? FUSED : "" });
    return output;
  }

  encode(output: string): Uint8Array {
    const outputs = [{ name: output, type: { tensor: { element: ELEMENT.float } } }];
    const graph = { name: "bert", nodes: this.#nodes, constants: this.#constants, inputs: this.#inputs, outputs };
    const opsets = [
      { domain: "", version: 17 },
      { domain: FUSED, version: 1 },
    ];
    return protobuf.parse(SCHEMA).root.lookupType("Model").encode({ version: 8, opsets, graph }).finish();
  }
}
