import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import type { Environment } from "./settings.ts";

/** Client configs and `config.toml` pass paths to us without a shell, so nothing else would expand the `~`. */
export function expandTilde(path: string, env: Environment): string {
  return path.replace(/^~(?=\/|$)/, () => env.HOME || homedir());
}

/** Whether a path starts with `/` or `~`, and so does not depend on the working directory. */
export function isFullPath(path: string): boolean {
  return /^~?\/|^~$/.test(path);
}

/** Follows the links in an absolute path, as far as that path still exists. */
export function physicalPath(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : join(physicalPath(dirname(path)), basename(path));
}

/** Whether `path` is `folder` or lies below it. `/work-old` is not within `/work`. */
export function isWithin(folder: string, path: string): boolean {
  return join(path, "/").startsWith(join(folder, "/"));
}

/** Whether a folder is the user's home or lies above it. */
export function holdsHome(folder: string): boolean {
  return isWithin(folder, physicalPath(homedir()));
}
