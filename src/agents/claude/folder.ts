import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Environment } from "../../base/settings.ts";
import { movableFolder, userHome } from "../locations.ts";

export const FOLDER_VARIABLE = "CLAUDE_CONFIG_DIR";

export function claudeFolder(env: Environment): string {
  return movableFolder(env, FOLDER_VARIABLE, ".claude");
}

export function usualStateFile(env: Environment): string {
  return join(env[FOLDER_VARIABLE] ? claudeFolder(env) : userHome(env), ".claude.json");
}

/** The file that lists MCP servers. Claude Code stays with its early name, unless that file is empty and both exist. */
export function stateFile(env: Environment): string {
  const usual = usualStateFile(env);
  const early = join(claudeFolder(env), ".config.json");
  return existsSync(early) && (statSync(early).size > 0 || !existsSync(usual)) ? early : usual;
}
