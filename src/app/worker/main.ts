import { lstatSync, mkdirSync, rmSync, statSync } from "node:fs";
import { getPriority, setPriority } from "node:os";
import { dirname } from "node:path";
import { messageOf, UserError } from "../../base/errors.ts";
import { VERSION } from "../../base/self.ts";
import { configPath, type Settings } from "../../base/settings.ts";
import { verifyCalls } from "../../knowledge/claims/worker-calls.ts";
import { inheritPauses } from "../../knowledge/sessions/inherited-pauses.ts";
import { hasUnreadTurns } from "../../knowledge/sessions/unread.ts";
import { hasModel } from "../../models/embed/queue.ts";
import { spoolTaker } from "../../operations/run-jobs.ts";
import { recallCalls } from "../../search/recall/worker-calls.ts";
import { openStore } from "../../store/db/store.ts";
import { type Scope, shelvesIn } from "../../store/indexes/shelves.ts";
import { STATUS_LEAVING, socketPath, VERSION_HEADER } from "../../store/ipc/protocol.ts";
import { takeWorkerLock } from "../../store/ipc/worker-lock.ts";
import { GLOBAL } from "../../store/projects/projects.ts";
import { Worker } from "./worker.ts";

const TICK_MS = 500;
/** Behind the user's own programs, yet not so far that a query starves during a build. */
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
  const unix = freshSocket(settings.home);
  const configs = [settings.mainHome, settings.home].map(configPath);
  const configStamp = (): string => configs.map((path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs).join();
  const configAtStart = configStamp();
  const isOutdated = (): boolean =>
    store.isDetached() || store.schemaVersion() !== store.knownSchema || configStamp() !== configAtStart;

  /** Loads the model and a project's vectors, so that the first prompt there is searched by meaning. */
  const warmed = new Set<number>();
  const warm = (project: number): void => {
    if (warmed.has(project) || !hasModel(settings)) return;
    warmed.add(project);
    const scope = { projects: [GLOBAL, project], groups: ["notes", "sessions"] } satisfies Scope;
    const selection = { shelves: shelvesIn(store, scope).map(({ seq }) => seq), filter: {} };
    // A model that does not load is reported by `status`.
    worker.nearest({ text: "ready", selection, limit: 1 }).catch(() => warmed.delete(project));
  };
  const takeSpool = spoolTaker(store, settings, (projects) => {
    worker.pace.noteActivity();
    for (const project of projects) warm(project);
  });

  const { promise: left, resolve: leave } = Promise.withResolvers<void>();
  // Each call takes the JSON that its caller in this same executable sent.
  const calls: Record<string, (request: never) => unknown> = {
    ...verifyCalls(store),
    ...recallCalls(store, settings),
    nearest: (request) => worker.nearest(request),
    rerank: (request) => worker.rerank(request),
    status: () => worker.status(),
    wake() {
      worker.pace.noteActivity();
      takeSpool();
      setImmediate(() => worker.drain());
      return worker.status();
    },
    warm({ project }: { project: number }) {
      setImmediate(warm, project);
      return worker.status();
    },
    stop() {
      setImmediate(leave);
      return worker.status();
    },
  };

  const server = Bun.serve({
    unix,
    async fetch(request) {
      if (Bun.semver.order(request.headers.get(VERSION_HEADER) ?? VERSION, VERSION) > 0 || isOutdated()) {
        leave();
        return new Response(null, { status: STATUS_LEAVING });
      }
      const call = calls[new URL(request.url).pathname.slice(1)];
      if (!call) return new Response("the worker does not know this call", { status: 404 });
      return Response.json(await call((await request.json()) as never));
    },
    error: (error) => new Response(messageOf(error), { status: 500 }),
  });

  const ticker = setInterval(() => {
    if (!isOutdated()) takeSpool();
    const isIdle =
      !worker.isBusy() && server.pendingRequests === 0 && worker.pace.idleMs() > settings.idle_seconds * 1000;
    // What a full disk holds up is waited for, since no hook may come to start another worker.
    if (isOutdated() || (isIdle && !hasUnreadTurns(store, settings.home))) leave();
    else worker.drain();
  }, TICK_MS);
  for (const signal of ["SIGTERM", "SIGINT"]) process.on(signal, leave);
  takeSpool();
  worker.drain();

  await left;
  clearInterval(ticker);
  await Promise.race([server.stop(), Bun.sleep(TICK_MS)]);
  // In this order, as whoever stops us takes the socket's going to mean that the store is let go.
  store.close();
  rmSync(unix, { force: true });
  // A job may be under way. It is still queued, so there is nothing to finish.
  process.exit(0);
}

function freshSocket(home: string): string {
  const path = socketPath(home);
  const folder = dirname(path);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (folder !== home && lstatSync(folder).uid !== process.getuid?.()) {
    throw new UserError(`${folder} belongs to another user. Remove it, or choose a shorter MOORLINE_HOME.`);
  }
  rmSync(path, { force: true });
  return path;
}
