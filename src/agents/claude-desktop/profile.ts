import { join } from "node:path";
import { desktopAppFolder } from "../locations.ts";
import type { Agent } from "../profile.ts";

export const claudeDesktop: Agent = {
  name: "claude-desktop",
  title: "Claude Desktop",
  server: { file: (env) => join(desktopAppFolder(env), "Claude", "claude_desktop_config.json"), table: ["mcpServers"] },
};
