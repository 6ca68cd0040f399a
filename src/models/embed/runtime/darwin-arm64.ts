import libraryPath from "onnxruntime-node/bin/napi-v6/darwin/arm64/libonnxruntime.1.dylib" with { type: "file" };
import { base64Of, pinOf } from "../macros.ts" with { type: "macro" };
import type { NativeFiles } from "./native.ts";

export const files: NativeFiles = {
  library: {
    name: "libonnxruntime.1.dylib",
    pin: pinOf("onnxruntime-node/bin/napi-v6/darwin/arm64/libonnxruntime.1.dylib"),
    content: () => Bun.file(libraryPath),
  },
  addon: {
    name: "onnxruntime_binding.node",
    pin: pinOf("onnxruntime-node/bin/napi-v6/darwin/arm64/onnxruntime_binding.node"),
    content: () =>
      new Blob([Uint8Array.fromBase64(base64Of("onnxruntime-node/bin/napi-v6/darwin/arm64/onnxruntime_binding.node"))]),
  },
};
