import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Environment } from "../../base/settings.ts";
import { userHome, xdgConfigFolder } from "../locations.ts";
import type { Agent } from "../profile.ts";

const FILE = "mcp_config.json";

/** Windsurf has become Devin Desktop, and older builds read another folder. With neither, today's is meant. */
function folders(env: Environment): [string, ...string[]] {
  const current = join(xdgConfigFolder(env), "devin");
  const [first = current, ...others] = [current, join(userHome(env), ".codeium", "windsurf")].filter(existsSync);
  return [first, ...others];
}

export const windsurf: Agent = {
  name: "windsurf",
  title: "Windsurf",
  server: {
    file: (env) => join(folders(env)[0], FILE),
    moreFiles: (env) =>
      folders(env)
        .slice(1)
        .map((folder) => join(folder, FILE)),
    table: ["mcpServers"],
  },
  folder: (env) => folders(env)[0],
  folderVariables: ["XDG_CONFIG_HOME"],
  instructionFiles: [".windsurfrules", ".windsurf/rules/**/*.md"],
};
