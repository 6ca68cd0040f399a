import { rmSync, statSync } from "node:fs";
import { getPriority, setPriority } from "node:os";
import { configPath, type Settings } from "../../base/settings.ts";
import { inheritPauses } from "../../knowledge/sessions/inherited-pauses.ts";
import { hasUnreadTurns } from "../../knowledge/sessions/unread.ts";
import { spoolReader } from "../../operations/run-jobs.ts";
import { openStore } from "../../store/db/store.ts";
import { socketPath } from "../../store/ipc/protocol.ts";
import { serveCalls } from "../../store/ipc/server.ts";
import { takeWorkerLock } from "../../store/ipc/worker-lock.ts";
import { workerCalls } from "./calls.ts";
import { Worker } from "./worker.ts";

const TICK_MS = 500;
const DRAIN_STEP_MS = 5;
/** The worker runs at a lower priority than the user's programs, but not so low that a query starves during a build. */
const NICENESS = 5;

/** Serves the store until it has been idle for long enough, or is out of date. */
export async function runWorker(settings: Settings): Promise<void> {
  process.umask(0o077);
  const store = openStore(settings.home, "write");
  using lock = await takeWorkerLock(settings.home);
  if (!lock) return;
  setPriority(Math.max(getPriority(), NICENESS));

  inheritPauses(store, settings);
  const worker = new Worker(store, settings);
  const configs = [settings.mainHome, settings.home].map(configPath);
  const configStamp = (): string => configs.map((path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs).join();
  const configAtStart = configStamp();
  const isOutdated = (): boolean =>
    store.isDetached() || store.schemaVersion() !== store.knownSchema || configStamp() !== configAtStart;

  const takeSpool = spoolReader(store, settings, (projects) => {
    worker.scheduler.noteActivity();
    for (const project of projects) worker.warm(project);
  });

  const { promise: left, resolve: leave } = Promise.withResolvers<void>();
  const calls = workerCalls(store, settings, worker, { takeSpool, leave });
  let isLeaving = false;
  const server = serveCalls(settings.home, calls, { isOutdated: () => isLeaving || isOutdated(), leave });

  const ticker = setInterval(() => {
    if (!isOutdated()) takeSpool();
    const isIdle =
      !worker.isBusy() && server.pendingRequests === 0 && worker.scheduler.idleMs() > settings.idle_seconds * 1000;
    // The worker stays while a full disk keeps turns unread, since no hook may come to start another one.
    if (isOutdated() || (isIdle && !hasUnreadTurns(store, settings.home))) leave();
    else worker.runJobs();
  }, TICK_MS);
  for (const signal of ["SIGTERM", "SIGINT"]) process.on(signal, leave);
  takeSpool();
  worker.runJobs();

  await left;
  isLeaving = true;
  clearInterval(ticker);
  // `stopWorker` takes the socket's removal to mean that the store is closed, and `server.stop()` would remove it now.
  const deadline = performance.now() + TICK_MS;
  do await Bun.sleep(DRAIN_STEP_MS);
  while (server.pendingRequests > 0 && performance.now() < deadline);
  store.close();
  rmSync(socketPath(settings.home), { force: true });
  // A job may be under way. It is still queued, so there is nothing to finish.
  process.exit(0);
}
