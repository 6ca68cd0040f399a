import { closeSync, existsSync, openSync, statSync } from "node:fs";
import { UserError } from "../../base/errors.ts";
import { selfCommand, VERSION } from "../../base/self.ts";
import { childEnvironment, type Settings } from "../../base/settings.ts";
import { STATUS_LEAVING, socketPath, VERSION_HEADER, type WorkerStatus, workerLogPath } from "./protocol.ts";

const RETRY_MS = 15;
const STATUS_WAIT_MS = 2000;
const STOP_WAIT_MS = 10_000;
const MAX_LOG_BYTES = 1 << 20;

/** The worker cannot answer now. The caller goes on without it, and says so. */
export class WorkerUnavailable extends UserError {}

/** The worker that this process last started, by home. */
const started = new Map<string, Bun.Subprocess>();

/** Asks the worker, starting one if need be, and gives up after `waitMs`. */
export async function askWorker<Reply>(
  settings: Settings,
  call: string,
  request: unknown,
  waitMs: number,
): Promise<Reply> {
  const deadline = performance.now() + waitMs;
  let child: Bun.Subprocess | undefined;
  do {
    const reply = await askRunningWorker<Reply>(settings.home, call, request, deadline - performance.now());
    if (reply !== undefined) return reply;
    if (child?.exitCode || child?.signalCode) throw cannotStart(settings.home);
    child = startWorker(settings);
    await Bun.sleep(RETRY_MS);
  } while (performance.now() < deadline);
  throw new WorkerUnavailable("the worker is still starting");
}

/** Gives nothing if no worker is listening. */
export async function askRunningWorker<Reply>(
  home: string,
  call: string,
  request: unknown,
  waitMs: number,
): Promise<Reply | undefined> {
  const unix = socketPath(home);
  // The fallback folder is in /tmp, where another user could have put a socket of their own.
  if (statSync(unix, { throwIfNoEntry: false })?.uid !== process.getuid?.()) return undefined;
  const signal = AbortSignal.timeout(Math.max(1, Math.ceil(waitMs)));
  try {
    const response = await fetch(`http://localhost/${call}`, {
      unix,
      signal,
      method: "POST",
      headers: { [VERSION_HEADER]: VERSION },
      body: JSON.stringify(request),
    });
    if (response.status === STATUS_LEAVING) return undefined;
    if (!response.ok) throw new WorkerUnavailable(await response.text());
    return (await response.json()) as Reply;
  } catch (error) {
    if (error instanceof WorkerUnavailable) throw error;
    if (signal.aborted) throw new WorkerUnavailable("the worker did not answer in time");
    return undefined;
  }
}

/** Never starts a worker, and does not count as activity for a running one. */
export function workerStatus(home: string): Promise<WorkerStatus | undefined> {
  return askRunningWorker<WorkerStatus>(home, "status", {}, STATUS_WAIT_MS).catch(() => undefined);
}

/** Gives the process id of the worker that was stopped, if there was one. */
export async function stopWorker(home: string): Promise<number | undefined> {
  const stopped = await askRunningWorker<WorkerStatus>(home, "stop", {}, STOP_WAIT_MS);
  const deadline = performance.now() + STOP_WAIT_MS;
  while (stopped && existsSync(socketPath(home)) && performance.now() < deadline) await Bun.sleep(RETRY_MS);
  return stopped?.pid;
}

/** Sees that a worker takes up the queue. The jobs are on disk, so a failure here loses nothing. */
export async function wakeWorker(settings: Settings, waitMs = 200): Promise<void> {
  try {
    if (!(await askRunningWorker(settings.home, "wake", {}, waitMs))) startWorker(settings);
  } catch (error) {
    if (!(error instanceof WorkerUnavailable)) throw error;
  }
}

export function startWorker(settings: Settings): Bun.Subprocess {
  const { home } = settings;
  const running = started.get(home);
  if (running && running.exitCode === null && running.signalCode === null) return running;
  try {
    const logPath = workerLogPath(home);
    const isLong = (statSync(logPath, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES;
    const log = openSync(logPath, isLong ? "w" : "a", 0o600);
    const child = Bun.spawn([...selfCommand(), "worker"], {
      cwd: "/",
      // ONNX Runtime reads its telemetry switch from the environment that the process starts with.
      env: { ...childEnvironment(settings), ORT_DISABLE_TELEMETRY: "1" },
      stdio: ["ignore", log, log],
      detached: true,
    });
    closeSync(log);
    child.unref();
    started.set(home, child);
    return child;
  } catch (cause) {
    throw cannotStart(home, cause);
  }
}

function cannotStart(home: string, cause?: unknown): WorkerUnavailable {
  return new WorkerUnavailable(`the worker cannot start here (see ${workerLogPath(home)})`, { cause });
}
