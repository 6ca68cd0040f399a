import { join } from "node:path";
import type { Environment } from "../../base/settings.ts";
import { DESKTOP_APP_VARIABLES, userHome, xdgConfigFolder } from "../locations.ts";
import type { Agent } from "../profile.ts";

function folder(env: Environment): string {
  return join(process.platform === "darwin" ? join(userHome(env), ".config") : xdgConfigFolder(env), "zed");
}

export const zed: Agent = {
  name: "zed",
  title: "Zed",
  server: { file: (env) => join(folder(env), "settings.json"), table: ["context_servers"] },
  folder,
  folderVariables: DESKTOP_APP_VARIABLES,
};
