import { join } from "node:path";
import type { Environment } from "../../base/settings.ts";
import { movableFolder } from "../locations.ts";

export function clineFolder(env: Environment): string {
  return movableFolder(env, "CLINE_DIR", ".cline");
}

export function dataFolder(env: Environment): string {
  return env.CLINE_DATA_DIR || join(clineFolder(env), "data");
}

export function sessionsFolder(env: Environment): string {
  return env.CLINE_SESSION_DATA_DIR || join(dataFolder(env), "sessions");
}
