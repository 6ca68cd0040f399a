import type { Environment } from "../../base/settings.ts";
import { movableFolder } from "../locations.ts";

export const FOLDER_VARIABLE = "CLAUDE_CONFIG_DIR";

export function claudeFolder(env: Environment): string {
  return movableFolder(env, FOLDER_VARIABLE, ".claude");
}
