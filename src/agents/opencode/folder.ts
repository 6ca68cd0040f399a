import { join, resolve } from "node:path";
import type { Environment } from "../../base/settings.ts";
import { userHome, xdgConfigFolder } from "../locations.ts";

export function configFolder(env: Environment): string {
  return join(xdgConfigFolder(env), "opencode");
}

export function databaseFile(env: Environment): string {
  const data = env.XDG_DATA_HOME || join(userHome(env), ".local", "share");
  return resolve(data, "opencode", env.OPENCODE_DB || "opencode.db");
}
