import { UserError } from "../../../base/errors.ts";
import type { Settings } from "../../../base/settings.ts";
import { installModel } from "../../../models/embed/install.ts";
import type { Download } from "../../../models/embed/models.ts";
import { messages, showProgress } from "../terminal.ts";

const BAR_WIDTH = 25;
const WITHOUT = {
  Model: "search runs on keywords only",
  Reranker: "`--rerank` changes nothing",
};

export interface ModelFetchResult {
  name: string;
  state: "present" | "installed" | "skipped" | "failed";
  error?: string;
}

/** A failure is reported rather than thrown: the clients are still worth registering. */
export async function fetchModel(
  role: keyof typeof WITHOUT,
  model: Download,
  settings: Settings,
  from: string | undefined,
): Promise<ModelFetchResult> {
  const { name } = model;
  try {
    const state = await installModel({
      model,
      folder: settings.models,
      hub: settings.hub,
      from,
      onProgress: (done, total) => showProgress(`Fetching ${name} ${progressBar(done, total)}`),
    });
    messages.info(
      `${role}: ${name}, ${state === "present" ? "already in" : "verified and installed in"} ${settings.models}`,
    );
    return { name, state };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    messages.info(`${role}: ${error.message}\n  Until it is installed, ${WITHOUT[role]}.`);
    return { name, state: "failed", error: error.message };
  }
}

function progressBar(done: number, total: number): string {
  const bar = "█".repeat(Math.round((done / total) * BAR_WIDTH)).padEnd(BAR_WIDTH, "░");
  return `${process.stderr.isTTY ? `${bar} ` : ""}${Math.floor((done / total) * 100)}% of ${(total / 1e6).toFixed(1)} MB`;
}
