import { UserError } from "../../base/errors.ts";
import type { Settings } from "../../base/settings.ts";
import { installModel } from "../../embed/install.ts";
import type { Model } from "../../embed/models.ts";
import { say } from "./setup-report.ts";

const BAR_WIDTH = 25;
const CLEAR_LINE = "\r\x1b[K";

export interface ModelOutcome {
  name: string;
  state: "present" | "installed" | "skipped" | "failed";
  error?: string;
}

/** A failure is reported rather than thrown: the clients are still worth registering. */
export async function fetchModel(model: Model, settings: Settings, from: string | undefined): Promise<ModelOutcome> {
  const { name } = model;
  try {
    const state = await installModel({
      model,
      folder: settings.models,
      hub: settings.hub,
      from,
      onProgress: bar(name),
    }).finally(() => process.stderr.isTTY && process.stderr.write(CLEAR_LINE));
    say(`Model: ${name}, ${state === "present" ? "already in" : "verified and installed in"} ${settings.models}`);
    return { name, state };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    say(`Model: ${error.message}\n  Until it is installed, search runs on keywords only.`);
    return { name, state: "failed", error: error.message };
  }
}

/** Redraws one line on a terminal. In a pipe it prints a line for each quarter. */
function bar(name: string): (done: number, total: number) => void {
  const steps = process.stderr.isTTY ? 100 : 4;
  let shown = -1;
  return (done, total) => {
    const step = Math.floor((done / total) * steps);
    if (step === shown) return;
    shown = step;
    const amount = `${Math.round((step / steps) * 100)}% of ${(total / 1e6).toFixed(1)} MB`;
    const filled = "█".repeat(Math.round((done / total) * BAR_WIDTH)).padEnd(BAR_WIDTH, "░");
    if (process.stderr.isTTY) process.stderr.write(`${CLEAR_LINE}${name} ${filled} ${amount}`);
    else say(`Fetching ${name}: ${amount}`);
  };
}
