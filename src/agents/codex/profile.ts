import { join } from "node:path";
import { GIT_CONFIG_VARIABLES } from "../../store/projects/git-config.ts";
import type { Agent } from "../profile.ts";
import { codexFolder, FOLDER_VARIABLE } from "./folder.ts";
import { history } from "./history.ts";

export const codex: Agent = {
  name: "codex",
  title: "Codex",
  server: {
    file: (env) => join(codexFolder(env), "config.toml"),
    table: ["mcp_servers"],
    // Codex would ask before `revise`, `forget` and `relate`, and refuse them in `exec`.
    defaults: { default_tools_approval_mode: "approve" },
    // It passes on only the variables that are named here, and the index must skip what the user's git ignores.
    lists: { env_vars: GIT_CONFIG_VARIABLES },
    author: "codex",
    // Codex gives up on a tool after 300 seconds.
    waitSeconds: 270,
    // This names the root thread, even in a subagent's call.
    conversationKey: "sessionId",
  },
  folder: codexFolder,
  folderVariables: [FOLDER_VARIABLE],
  program: {
    command: "codex",
    npmPackage: "@openai/codex",
    resume: (id) => ["resume", "--", id],
    start: (prompt) => ["--", prompt],
    hasLauncher: true,
  },
  shellVariable: "CODEX_THREAD_ID",
  instructionFiles: ["AGENTS.override.md", ".{agents,codex}/skills/**/*.md"],
  loadMemory: async (env, folders) => (await import("./memory.ts")).memoryFiles(env, folders),
  history,
  loadWire: async () => (await import("./wire.ts")).wire,
  loadSetup: async () => (await import("./setup.ts")).setup,
};
