// Hooks import this file, so it stays free of dependencies.
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { Environment } from "../base/settings.ts";

export function userHome(env: Environment): string {
  return env.HOME || homedir();
}

/** The folder `name` in the user's home, unless `variable` has moved it. */
export function movableFolder(env: Environment, variable: string, name: string): string {
  const moved = env[variable];
  return moved ? resolve(moved) : join(userHome(env), name);
}

export function xdgConfigFolder(env: Environment): string {
  return env.XDG_CONFIG_HOME || join(userHome(env), ".config");
}

export function desktopAppFolder(env: Environment): string {
  return process.platform === "darwin" ? join(userHome(env), "Library", "Application Support") : xdgConfigFolder(env);
}
