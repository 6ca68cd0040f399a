import { setImmediate } from "node:timers/promises";
import { Tensor } from "onnxruntime-common";
import { messageOf, UserError } from "../../../base/errors.ts";
import { openNativeSession } from "./native.ts";
import type { Session } from "./session.ts";

export interface RuntimeOptions {
  runtime: "auto" | "native" | "wasm";
  /** For the native runtime. WASM has one thread. */
  threads: number;
  /** The native library is unpacked under this folder. */
  home: string;
}

export interface OpenedSession {
  session: Session;
  runtime: "native" | "wasm";
  /** Why `auto` did not get the native runtime. */
  fallbackReason?: string;
}

export async function openSession(modelPath: string, options: RuntimeOptions): Promise<OpenedSession> {
  let fallbackReason: string | undefined;
  if (options.runtime !== "wasm") {
    try {
      return { session: await openNativeSession(modelPath, options.threads, options.home), runtime: "native" };
    } catch (cause) {
      fallbackReason = messageOf(cause);
      if (options.runtime === "native") {
        const advice = 'Set runtime to "auto" or "wasm" in config.toml or MOORLINE_RUNTIME.';
        throw new UserError(`Native inference cannot start: ${fallbackReason}. ${advice}`, { cause });
      }
    }
  }
  const { openWasmSession } = await import("./wasm.ts");
  return { session: await openWasmSession(modelPath), runtime: "wasm", fallbackReason };
}

/** Runs a transformer on sequences of one length and returns its first output. `segments` marks the second text of a pair. */
export async function runTokens(session: Session, sequences: number[][], segments?: number[]): Promise<Float32Array> {
  // Both runtimes compute on this thread. Without a turn of the event loop, a run of calls would starve all I/O.
  await setImmediate();
  const ids = sequences.flat();
  const columns = { input_ids: ids, attention_mask: ids.map(() => 1), token_type_ids: segments ?? ids.map(() => 0) };
  const inputs = Object.entries(columns)
    .filter(([name]) => session.inputNames.includes(name))
    .map(([name, values]) => [name, new Tensor("int64", values, [sequences.length, ids.length / sequences.length])]);
  const outputs = await session.run(Object.fromEntries(inputs));
  const data = outputs[session.outputNames[0] ?? ""]?.data;
  if (data instanceof Float32Array) return data;
  throw new TypeError("The model's first output is not a float32 tensor.");
}
