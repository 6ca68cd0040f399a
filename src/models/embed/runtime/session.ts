import type { InferenceSession } from "onnxruntime-common";

/** What both runtimes offer: one loaded ONNX model, of any kind. */
export interface Session {
  inputNames: readonly string[];
  outputNames: readonly string[];
  run(inputs: InferenceSession.FeedsType): Promise<InferenceSession.ReturnType>;
}
