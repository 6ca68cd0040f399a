import { join } from "node:path";
import { derivedId } from "../../base/ids.ts";

/** Names the caller's version, so that an older worker can make way for it. */
export const VERSION_HEADER = "moorline-version";
/** The worker's answer when it is leaving; the caller starts another. */
export const STATUS_LEAVING = 410;

const MAX_SOCKET_PATH_BYTES = 100;

export interface WorkerStatus {
  pid: number;
  version: string;
  /** Null until the model is loaded. */
  runtime: "native" | "wasm" | "provider" | null;
  /** Why native inference is not in use, although it was wanted. */
  fallback: string | null;
  /** What keeps the model from loading or the queue from moving. */
  problem: string | null;
}

/** In the home if that is short enough. The fallback ignores TMPDIR, which differs between clients. */
export function socketPath(home: string): string {
  const inHome = join(home, "worker.sock");
  if (Buffer.byteLength(inHome) <= MAX_SOCKET_PATH_BYTES) return inHome;
  return `/tmp/moorline-${process.getuid?.()}/${derivedId(home)}.sock`;
}

export function workerLogPath(home: string): string {
  return join(home, "worker.log");
}
