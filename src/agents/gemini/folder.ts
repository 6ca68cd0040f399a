import { join, resolve } from "node:path";
import type { Environment } from "../../base/settings.ts";
import { userHome } from "../locations.ts";

/** It names the parent of `.gemini`. */
export const FOLDER_VARIABLE = "GEMINI_CLI_HOME";

export function geminiFolder(env: Environment): string {
  return join(resolve(env[FOLDER_VARIABLE] || userHome(env)), ".gemini");
}

export function settingsFile(env: Environment): string {
  return join(geminiFolder(env), "settings.json");
}
