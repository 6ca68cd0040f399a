import { join } from "node:path";
import type { Environment } from "../../base/settings.ts";
import { movableFolder } from "../locations.ts";

export const FOLDER_VARIABLE = "COPILOT_HOME";

export function copilotFolder(env: Environment): string {
  return movableFolder(env, FOLDER_VARIABLE, ".copilot");
}

export function sessionsFolder(env: Environment): string {
  return join(copilotFolder(env), "session-state");
}
