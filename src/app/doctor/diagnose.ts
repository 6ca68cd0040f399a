import { existsSync } from "node:fs";
import { diagnoseClients } from "../../agents/setup/diagnose.ts";
import { messageOf } from "../../base/errors.ts";
import type { Finding } from "../../base/finding.ts";
import { selfCommand, VERSION } from "../../base/self.ts";
import { homeFolder, loadSettings, type Settings } from "../../base/settings.ts";
import { checkRoutes } from "../../extras/assist/diagnose.ts";
import { checkGitHooks } from "../../knowledge/code/installed-git-hooks.ts";
import { verifyModel } from "../../models/embed/install.ts";
import { type Download, findModel, findReranker, installedPath } from "../../models/embed/models.ts";
import { workerStatus } from "../../store/ipc/client.ts";
import type { WorkerStatus } from "../../store/ipc/protocol.ts";
import { settingsAt } from "../../store/projects/homes.ts";
import { checkConfig } from "./config-checks.ts";
import { checkHooks } from "./hook-checks.ts";
import { probeRuntime } from "./runtime-probe.ts";
import { checkStore } from "./store-checks.ts";

/** Runs every check of `doctor`. None of them changes anything. */
export async function diagnose({ probe = false } = {}): Promise<Finding[]> {
  const version: Finding = { name: "version", level: "OK", detail: `${VERSION} at ${selfCommand().at(-1)}` };
  let settings: Settings;
  try {
    settings = settingsAt(process.cwd());
    findModel(settings.model);
    findReranker(settings.reranker);
  } catch (error) {
    return [
      version,
      { name: "config", level: "FAIL", detail: messageOf(error) },
      ...checkHooks({ home: homeFolder() }),
    ];
  }
  const worker = await workerStatus(settings.home);
  const embedding = findModel(settings.model);
  const model = embedding.route ? undefined : await checkModel(settings, "model", embedding);
  const reranker = findReranker(settings.reranker);
  return [
    version,
    ...checkConfig(settings),
    checkMode(settings),
    ...checkStore(settings, worker !== undefined),
    ...(model ? [model] : []),
    ...(reranker ? [await checkModel(settings, "reranker", reranker)] : []),
    await checkRuntime(settings, model?.level === "OK", worker),
    checkWorker(worker),
    ...(await checkRoutes(settings, probe)),
    ...checkHooks(settings),
    ...checkGitHooks(settings),
    ...(await diagnoseClients(loadSettings())),
  ];
}

function checkMode({ mode }: Settings): Finding {
  if (mode === "trusted") return { name: "mode", level: "OK", detail: mode };
  return { name: "mode", level: "INFO", detail: `${mode}, so nothing is saved`, fix: "Set `mode` to trusted to save." };
}

async function checkModel(settings: Settings, name: "model" | "reranker", model: Download): Promise<Finding> {
  const faulty = await verifyModel(settings.models, model);
  if (faulty.length === 0) return { name, level: "OK", detail: `${model.name}, checksums match` };
  const fix = "Run `moorline setup` to fetch it.";
  if (model.files.some((file) => existsSync(installedPath(settings.models, model, file)))) {
    return { name, level: "FAIL", detail: `${model.name} fails its checksum: ${faulty.join(", ")}`, fix };
  }
  return name === "model"
    ? { name, level: "WARN", detail: `${model.name} is not installed, so search uses keywords only`, fix }
    : { name, level: "INFO", detail: `${model.name} is not installed, and only --rerank needs it`, fix };
}

async function checkRuntime(settings: Settings, hasModel: boolean, worker: WorkerStatus | undefined): Promise<Finding> {
  const name = "runtime";
  if (!hasModel) return { name, level: "INFO", detail: "not tried, for lack of a model" };
  const { runtime, fallback, problem } = worker?.runtime ? worker : await probeRuntime(settings);
  if (!runtime) return { name, level: "FAIL", detail: problem ?? "it does not load", fix: 'Try `runtime = "wasm"`.' };
  if (!fallback) return { name, level: "OK", detail: `${runtime} inference` };
  const detail = `wasm inference, which is slower, because native did not load: ${fallback}`;
  return { name, level: "WARN", detail, fix: 'Mend that, or accept it with `runtime = "wasm"`.' };
}

function checkWorker(worker: WorkerStatus | undefined): Finding {
  if (!worker) return { name: "worker", level: "INFO", detail: "not running; it starts when needed" };
  const detail = `running as ${worker.pid}, version ${worker.version}`;
  if (!worker.problem) return { name: "worker", level: "OK", detail };
  return { name: "worker", level: "WARN", detail: `${detail}: ${worker.problem}`, fix: "See worker.log in the home." };
}
