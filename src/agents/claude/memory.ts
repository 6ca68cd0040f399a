import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Environment } from "../../base/settings.ts";
import type { MemoryFile } from "../profile.ts";
import { claudeFolder } from "./folder.ts";

/** A project's folder there is named after its path, with a dash for every character but letters and digits. */
export function memoryFiles(env: Environment, folders: string[]): MemoryFile[] {
  return folders
    .map((folder) => join(claudeFolder(env), "projects", folder.replace(/[^a-zA-Z0-9]/g, "-"), "memory"))
    .filter((cwd) => existsSync(`${cwd}/`))
    .flatMap((cwd) => [...new Bun.Glob("**/*.md").scanSync({ cwd, absolute: true })].sort())
    .map((path) => ({ path }));
}
