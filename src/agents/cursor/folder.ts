import { join } from "node:path";
import type { Environment } from "../../base/settings.ts";
import { desktopAppFolder, userHome } from "../locations.ts";

export function cursorFolder(env: Environment): string {
  return join(userHome(env), ".cursor");
}

export function databaseFile(env: Environment): string {
  return join(desktopAppFolder(env), "Cursor", "User", "globalStorage", "state.vscdb");
}
