import { join } from "node:path";
import { DESKTOP_APP_VARIABLES } from "../locations.ts";
import type { Agent } from "../profile.ts";
import { storageOf, userFolder } from "./folder.ts";
import { history } from "./history.ts";

export const vscode: Agent = {
  name: "vscode",
  title: "VS Code",
  server: { file: (env) => join(userFolder(env), "mcp.json"), table: ["servers"], type: "stdio" },
  folder: userFolder,
  folderVariables: DESKTOP_APP_VARIABLES,
  instructionFiles: [".github/copilot-instructions.md", ".github/{instructions,skills,prompts,agents}/**/*.md"],
  borrowedHooks: {
    // A setting can turn Claude Code's hooks off, so they come last.
    from: [{ name: "copilot" }, { name: "claude" }],
    // Claude Code's own payloads have no time, and Copilot CLI's come with its variable.
    claims: ({ transcript_path: path, timestamp }, env) =>
      typeof path === "string"
        ? storageOf(path) !== undefined
        : timestamp !== undefined && Boolean(env.VSCODE_PID) && !env.COPILOT_CLI,
  },
  history,
  loadWire: async () => (await import("./wire.ts")).wire,
  loadSetup: async () => (await import("./setup.ts")).setup,
};
