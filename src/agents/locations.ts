// Hooks import this file, so it stays free of dependencies.
import { existsSync } from "node:fs";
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

/** The full paths of the files that match a glob. A missing folder has none. */
export function filesIn(cwd: string, pattern: string): string[] {
  return existsSync(cwd) ? [...new Bun.Glob(pattern).scanSync({ cwd, absolute: true })] : [];
}

/** The file and the conversation's id in a transcript's path of the form `FILE#ID`. */
export function splitTranscriptPath(path: string): { file: string; id: string } {
  const mark = path.lastIndexOf("#");
  return mark > path.lastIndexOf("/")
    ? { file: path.slice(0, mark), id: path.slice(mark + 1) }
    : { file: path, id: "" };
}

export function desktopAppFolder(env: Environment): string {
  return process.platform === "darwin" ? join(userHome(env), "Library", "Application Support") : xdgConfigFolder(env);
}

/** The variables that `desktopAppFolder` reads. */
export const DESKTOP_APP_VARIABLES = process.platform === "darwin" ? [] : ["XDG_CONFIG_HOME"];
