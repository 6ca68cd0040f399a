import { existsSync } from "node:fs";
import { join } from "node:path";
import { isWithin } from "../../base/paths.ts";
import type { Environment } from "../../base/settings.ts";
import type { MemoryFile } from "../profile.ts";
import { codexFolder } from "./folder.ts";

/** Codex gathers the memories of all projects in one file, each under such a heading. */
export const TASK_GROUP = /^(?=# Task Group)/m;

/** The folder that a memory says it is about. */
export function folderOfMemory(section: string): string | undefined {
  return /^(?:cwd: |applies_to: cwd=)(\/[^;,\n]*)/m.exec(section)?.[1]?.trim();
}

export function memoryFiles(env: Environment, folders: string[]): MemoryFile[] {
  const path = join(codexFolder(env), "memories", "MEMORY.md");
  const isOwn = (section: string): boolean => folders.some((folder) => isWithin(folder, folderOfMemory(section) ?? ""));
  const ownPart = (text: string): string =>
    text
      .split(TASK_GROUP)
      .map((section) => (isOwn(section) ? section : section.replace(/.+/g, "")))
      .join("");
  return existsSync(path) ? [{ path, ownPart }] : [];
}
