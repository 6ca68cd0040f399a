import { join } from "node:path";
import type { Environment } from "../../base/settings.ts";
import { movableFolder } from "../locations.ts";

export function qwenFolder(env: Environment): string {
  return movableFolder(env, "QWEN_HOME", ".qwen");
}

export function settingsFile(env: Environment): string {
  return join(qwenFolder(env), "settings.json");
}
