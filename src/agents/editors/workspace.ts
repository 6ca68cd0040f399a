// VS Code and the editors built on it keep a folder of state for each workspace, under `User/workspaceStorage`.
import { readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { fieldsOf, recordsOf, stringOf } from "../transcripts/json.ts";

/** The folder that the workspace was opened on, or the first of several. Undefined for a remote one. */
export function folderOfWorkspace(storage: string): string | undefined {
  const { folder, workspace } = fieldsIn(join(storage, "workspace.json"));
  const file = localPath(workspace);
  if (!file) return localPath(folder);
  const [first] = recordsOf(fieldsIn(file).folders);
  const path = stringOf(first?.path);
  return path ? resolve(dirname(file), path) : localPath(first?.uri);
}

export function localPath(uri: unknown): string | undefined {
  try {
    return fileURLToPath(String(uri));
  } catch {
    return undefined;
  }
}

/** Empty for a file that is missing or does not parse. */
export function fieldsIn(path: string): Record<string, unknown> {
  try {
    return fieldsOf(Bun.JSONC.parse(readFileSync(path, "utf8")));
  } catch {
    return {};
  }
}
