import { release } from "node:os";
import { join } from "node:path";
import { Tensor } from "onnxruntime-common";
import type { binding } from "onnxruntime-node/dist/binding";
import { matchesPin, type Pin, writePinned } from "../pinned-file.ts";
import type { Session } from "./session.ts";

interface EmbeddedFile {
  /** The addon looks for the library beside itself, under this name. */
  name: string;
  pin: Pin;
  content(): Blob;
}

export interface NativeFiles {
  library: EmbeddedFile;
  addon: EmbeddedFile;
}

const LOG_FATAL_ONLY = 4;
/** The oldest macOS that the library is built for, and that system's kernel version. */
export const OLDEST_MACOS = { version: 14, kernel: 23 };

let loaded: typeof binding | undefined;

/** Drives onnxruntime-node's addon directly, because the package's own loader looks only inside `node_modules`. */
export async function openNativeSession(modelPath: string, threads: number, home: string): Promise<Session> {
  if (process.env.ORT_DISABLE_TELEMETRY !== "1") {
    throw new Error("ORT_DISABLE_TELEMETRY=1 is not in the environment, and without it the library sends telemetry");
  }
  if (process.platform === "darwin" && Number.parseInt(release(), 10) < OLDEST_MACOS.kernel) {
    throw new Error(`it needs macOS ${OLDEST_MACOS.version} or later`);
  }
  const addonPath = await unpack(await embeddedFiles(), home);
  loaded ??= loadAddon(addonPath);
  const session = new loaded.InferenceSession();
  await session.loadModel(modelPath, {
    intraOpNumThreads: Math.floor(threads),
    interOpNumThreads: 1,
    logSeverityLevel: LOG_FATAL_ONLY,
    // Idle threads would otherwise keep cores busy after every query.
    extra: { session: { intra_op: { allow_spinning: "0" } } },
  });
  const outputNames = session.outputMetadata.map((output) => output.name);
  const everyOutput = Object.fromEntries(outputNames.map((name) => [name, null]));
  return {
    inputNames: session.inputMetadata.map((input) => input.name),
    outputNames,
    run: async (inputs) => session.run(inputs, everyOutput, {}),
  };
}

// The build fixes `process.platform` and `process.arch`, so only its target's files are embedded.
async function embeddedFiles(): Promise<NativeFiles> {
  if (process.platform === "linux" && process.arch === "x64") return (await import("./linux-x64.ts")).files;
  if (process.platform === "linux" && process.arch === "arm64") return (await import("./linux-arm64.ts")).files;
  if (process.platform === "darwin" && process.arch === "arm64") return (await import("./darwin-arm64.ts")).files;
  throw new Error(`there is no native library for ${process.platform}-${process.arch}`);
}

/** Returns the addon's path. The folder is named for its content, so that versions can run side by side. */
async function unpack({ library, addon }: NativeFiles, home: string): Promise<string> {
  const folder = join(home, "runtime", library.pin.sha256.slice(0, 16));
  for (const { name, pin, content } of [library, addon]) {
    const path = join(folder, name);
    if (!(await matchesPin(path, pin))) await writePinned(path, pin, content().stream());
  }
  return join(folder, addon.name);
}

function loadAddon(path: string): typeof binding {
  const addon = { exports: {} as typeof binding };
  process.dlopen(addon, path);
  addon.exports.initOrtOnce(LOG_FATAL_ONLY, Tensor, true);
  return addon.exports;
}
