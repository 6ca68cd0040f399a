import wasmPath from "onnxruntime-web/ort-wasm-simd-threaded.wasm" with { type: "file" };
import { env, InferenceSession } from "onnxruntime-web/wasm";
import type { Session } from "./session.ts";

export async function openWasmSession(modelPath: string): Promise<Session> {
  env.logLevel = "fatal";
  // The WASM runtime's threads load a script by path, which the executable cannot offer.
  env.wasm.numThreads = 1;
  env.wasm.wasmBinary ??= await Bun.file(wasmPath).arrayBuffer();
  return InferenceSession.create(await Bun.file(modelPath).bytes(), { logSeverityLevel: 4 });
}
