import type { Environment } from "../../base/settings.ts";
import { movableFolder } from "../locations.ts";

export const FOLDER_VARIABLE = "CODEX_HOME";

export function codexFolder(env: Environment): string {
  return movableFolder(env, FOLDER_VARIABLE, ".codex");
}
