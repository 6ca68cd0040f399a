import { closeSync, existsSync, openSync, statSync } from "node:fs";
import { UserError } from "../../base/errors.ts";
import { selfCommand, VERSION } from "../../base/self.ts";
import { childEnvironment, type Settings } from "../../base/settings.ts";
import {
  type CallsOf,
  type ControlCalls,
  STATUS_LEAVING,
  socketPath,
  VERSION_HEADER,
  type WorkerStatus,
  workerLogPath,
} from "./protocol.ts";

const RETRY_MS = 15;
const STATUS_WAIT_MS = 2000;
const STOP_WAIT_MS = 10_000;
const MAX_LOG_BYTES = 1 << 20;

/** The worker cannot answer now. The caller goes on without it, and says so. */
export class WorkerUnavailable extends UserError {}

/** Nothing listens on the socket, or the worker that does is on its way out. */
class NoWorker extends WorkerUnavailable {
  constructor(readonly isLeaving = false) {
    super("the worker is not running");
  }
}

/** The worker that this process last started, by home. */
const started = new Map<string, Bun.Subprocess>();

/** A client that starts a worker if none is running. Each call throws `WorkerUnavailable` after `waitMs`. */
export function workerClient<Calls extends CallsOf<Calls>>(settings: Settings, waitMs: number): Calls {
  return clientOf((name) => async (request) => {
    const deadline = performance.now() + waitMs;
    let child: Bun.Subprocess | undefined;
    do {
      try {
        return await send(settings.home, name, deadline - performance.now(), request);
      } catch (error) {
        if (!(error instanceof NoWorker)) throw error;
      }
      if (child?.exitCode || child?.signalCode) throw cannotStart(settings.home);
      child = startWorker(settings);
      await Bun.sleep(RETRY_MS);
    } while (performance.now() < deadline);
    throw new WorkerUnavailable("the worker is still starting");
  });
}

/** Like `workerClient`, but a call throws at once if no worker is running. */
export function runningWorkerClient<Calls extends CallsOf<Calls>>(home: string, waitMs: number): Calls {
  return clientOf((name) => send.bind(null, home, name, waitMs));
}

/** Makes each method as it is asked for. The cast is safe since the worker is compiled against the same interfaces. */
function clientOf<Calls>(methodFor: (name: string) => (request?: object) => Promise<unknown>): Calls {
  // With a `then`, a client that an async function returns would be taken for a promise.
  const get = (_: object, name: string | symbol): unknown =>
    typeof name === "string" && name !== "then" ? methodFor(name) : undefined;
  return new Proxy({}, { get }) as Calls;
}

async function send(home: string, name: string, waitMs: number, request: object = {}): Promise<unknown> {
  const unix = socketPath(home);
  // The fallback folder is in /tmp, where another user could have put a socket of their own.
  if (statSync(unix, { throwIfNoEntry: false })?.uid !== process.getuid?.()) throw new NoWorker();
  const signal = AbortSignal.timeout(Math.max(1, Math.ceil(waitMs)));
  try {
    const response = await fetch(`http://localhost/${name}`, {
      unix,
      signal,
      method: "POST",
      // An older worker that saw our version would leave without giving the process id that `stop` reports.
      headers: name === "stop" ? {} : { [VERSION_HEADER]: VERSION },
      body: JSON.stringify(request),
    });
    if (response.status === STATUS_LEAVING) throw new NoWorker(true);
    if (!response.ok) throw new WorkerUnavailable(await response.text());
    return await response.json();
  } catch (error) {
    if (error instanceof WorkerUnavailable) throw error;
    throw signal.aborted ? new WorkerUnavailable("the worker did not answer in time") : new NoWorker();
  }
}

/** A call's reply, or nothing if it fails or takes longer than `ms`. A late call is left to finish. */
export function replyWithin<Reply>(ms: number, call: Promise<Reply>): Promise<Reply | undefined> {
  const late = Promise.withResolvers<undefined>();
  const timer = setTimeout(late.resolve, Math.max(ms, 0));
  return Promise.race([call.catch(() => undefined), late.promise]).finally(() => clearTimeout(timer));
}

/** Never starts a worker, and does not count as activity for a running one. */
export function workerStatus(home: string): Promise<WorkerStatus | undefined> {
  const worker = runningWorkerClient<ControlCalls>(home, STATUS_WAIT_MS);
  return worker.status().catch(() => undefined);
}

/** Returns once the worker has closed the store. Gives its process id, unless none ran or it was already leaving. */
export async function stopWorker(home: string): Promise<number | undefined> {
  let pid: number | undefined;
  try {
    pid = (await runningWorkerClient<ControlCalls>(home, STOP_WAIT_MS).stop()).pid;
  } catch (error) {
    if (!(error instanceof NoWorker)) throw error;
    if (!error.isLeaving) return undefined;
  }
  const deadline = performance.now() + STOP_WAIT_MS;
  while (existsSync(socketPath(home)) && performance.now() < deadline) await Bun.sleep(RETRY_MS);
  return pid;
}

/** Has a worker take up the queue, starting one if need be. The jobs are on disk, so a failure here loses nothing. */
export async function wakeWorker(settings: Settings, waitMs = 200): Promise<void> {
  try {
    await runningWorkerClient<ControlCalls>(settings.home, waitMs)
      .wake()
      .catch((error: unknown) => error instanceof NoWorker && startWorker(settings));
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
