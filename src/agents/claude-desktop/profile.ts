import { join } from "node:path";
import type { Environment } from "../../base/settings.ts";
import { DESKTOP_APP_VARIABLES, desktopAppFolder } from "../locations.ts";
import type { Agent } from "../profile.ts";

const folder = (env: Environment): string => join(desktopAppFolder(env), "Claude");

export const claudeDesktop: Agent = {
  name: "claude-desktop",
  title: "Claude Desktop",
  server: { file: (env) => join(folder(env), "claude_desktop_config.json"), table: ["mcpServers"] },
  folder,
  folderVariables: DESKTOP_APP_VARIABLES,
};
