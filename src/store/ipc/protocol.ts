import { join } from "node:path";
import { derivedId } from "../../base/ids.ts";
import { physicalPath } from "../../base/paths.ts";

/** Names the caller's version, so that an older worker can make way for it. */
export const VERSION_HEADER = "moorline-version";
/** The worker's answer when it is leaving; the caller starts another. */
export const STATUS_LEAVING = 410;

const MAX_SOCKET_PATH_BYTES = 100;

/**
 * The shape of an interface of worker calls, which each subject declares in its `worker-calls.ts`. A call takes at most
 * one request. Requests and replies cross the socket as JSON, and a `serve` of an older version may still send them.
 */
export type CallsOf<Calls> = { [Name in keyof Calls]: (request: never) => Promise<object> };

/** The calls about the worker itself. */
export interface ControlCalls {
  /** Does not count as activity, so it keeps no worker alive. */
  status(): Promise<WorkerStatus>;
  /** Has the worker take up the spool and the queue. */
  wake(): Promise<WorkerStatus>;
  /** Has the worker load the model and a project's vectors. It answers before that is done. */
  warm(request: { project: number }): Promise<WorkerStatus>;
  stop(): Promise<WorkerStatus>;
}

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

/**
 * In the home, unless that path is too long. All paths to one home must agree on that, so links are resolved first.
 * The fallback ignores TMPDIR, which differs between clients.
 */
export function socketPath(home: string): string {
  const folder = physicalPath(home);
  const inHome = join(folder, "worker.sock");
  if (Buffer.byteLength(inHome) <= MAX_SOCKET_PATH_BYTES) return inHome;
  return `/tmp/moorline-${process.getuid?.()}/${derivedId(folder)}.sock`;
}

export function workerLogPath(home: string): string {
  return join(home, "worker.log");
}
