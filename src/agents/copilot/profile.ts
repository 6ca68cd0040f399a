import { join } from "node:path";
import type { Agent } from "../profile.ts";
import { copilotFolder, FOLDER_VARIABLE } from "./folder.ts";
import { history } from "./history.ts";

export const copilot: Agent = {
  name: "copilot",
  title: "Copilot CLI",
  server: {
    file: (env) => join(copilotFolder(env), "mcp-config.json"),
    table: ["mcpServers"],
    type: "local",
    defaults: { tools: ["*"] },
    author: "copilot-cli",
  },
  folder: copilotFolder,
  folderVariables: [FOLDER_VARIABLE],
  program: {
    command: "copilot",
    npmPackage: "@github/copilot",
    resume: (id) => [`--resume=${id}`],
    start: (prompt) => [`--interactive=${prompt}`],
    hasNamesakes: true,
  },
  shellVariable: "COPILOT_AGENT_SESSION_ID",
  instructionFiles: [".github/copilot-instructions.md", ".github/{instructions,skills,agents}/**/*.md"],
  borrowedHooks: {
    from: [{ name: "vscode" }, { name: "claude", projectOnly: true }],
    // Claude Code's own payloads have no time.
    claims: ({ timestamp, transcript_path: path }, env) =>
      Boolean(env.COPILOT_CLI) &&
      timestamp !== undefined &&
      (typeof path !== "string" || path.endsWith("/events.jsonl")),
  },
  history,
  loadWire: async () => (await import("./wire.ts")).wire,
  loadSetup: async () => (await import("./setup.ts")).setup,
};
