import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf } from "../../base/errors.ts";
import { configPath, type Settings } from "../../base/settings.ts";
import type { ModelCalls } from "../../models/embed/worker-calls.ts";
import { stopWorker, workerClient, workerStatus } from "../../store/ipc/client.ts";
import type { WorkerStatus } from "../../store/ipc/protocol.ts";

const WAIT_MS = 30_000;

/** Tries inference the way that a search would, in a worker on a scratch store, so that the real home stays as it is. */
export async function probeRuntime(
  settings: Settings,
): Promise<Pick<WorkerStatus, "runtime" | "fallback" | "problem">> {
  const home = mkdtempSync(join(tmpdir(), "moorline-"));
  const worker = workerClient<ModelCalls>({ ...settings, home, mainHome: home }, WAIT_MS);
  try {
    await Bun.write(configPath(home), `model = ${JSON.stringify(settings.model)}\nruntime = "${settings.runtime}"\n`);
    await worker.nearest({ text: "probe", selection: { shelves: [], filter: {} }, limit: 1 });
    return (await workerStatus(home)) ?? { runtime: null, fallback: null, problem: "the worker ended by itself" };
  } catch (error) {
    return { runtime: null, fallback: null, problem: messageOf(error) };
  } finally {
    await stopWorker(home);
    rmSync(home, { recursive: true, force: true });
  }
}
