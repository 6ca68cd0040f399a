import { join } from "node:path";
import type { Agent } from "../profile.ts";
import { clineFolder, dataFolder } from "./folder.ts";
import { history } from "./history.ts";

export const cline: Agent = {
  name: "cline",
  title: "Cline",
  server: {
    file: (env) => env.CLINE_MCP_SETTINGS_PATH || join(dataFolder(env), "settings", "cline_mcp_settings.json"),
    table: ["mcpServers"],
    author: "@cline/core",
  },
  folder: clineFolder,
  folderVariables: ["CLINE_DIR", "CLINE_DATA_DIR", "CLINE_SESSION_DATA_DIR"],
  program: {
    command: "cline",
    npmPackage: "cline",
    resume: (id) => ["--id", id],
    // Without `--tui`, a prompt runs unattended with every tool approved.
    start: (prompt) => ["--tui", "--", prompt],
  },
  instructionFiles: [".clinerules", ".clinerules/**/*.md", ".cline/{rules,skills}/**/*.md"],
  history,
  loadWire: async () => (await import("./wire.ts")).wire,
  loadSetup: async () => (await import("./setup.ts")).setup,
};
