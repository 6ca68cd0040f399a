import type { Agent } from "../profile.ts";
import { claudeFolder, FOLDER_VARIABLE, stateFile, usualStateFile } from "./folder.ts";
import { history } from "./history.ts";

export const claude: Agent = {
  name: "claude",
  title: "Claude Code",
  server: {
    file: stateFile,
    formerFile: usualStateFile,
    table: ["mcpServers"],
    type: "stdio",
    author: "claude-code",
    waitSeconds: 270,
    // Claude Code sets this variable once, when it starts the server, so it is out of date after `/clear`.
    conversationVariable: "CLAUDE_CODE_SESSION_ID",
  },
  folder: claudeFolder,
  folderVariables: [FOLDER_VARIABLE],
  program: {
    command: "claude",
    npmPackage: "@anthropic-ai/claude-code",
    resume: (id) => [`--resume=${id}`],
    start: (prompt) => ["--", prompt],
    hasLauncher: true,
  },
  shellVariable: "CLAUDE_CODE_SESSION_ID",
  // Claude Code reads AGENTS.md only while there is no CLAUDE.md.
  rulesFile: { name: "CLAUDE.md", importLine: "@AGENTS.md" },
  instructionFiles: ["CLAUDE.md", "CLAUDE.local.md", ".claude/{rules,skills,commands,agents}/**/*.md"],
  loadMemory: async (env, folders) => (await import("./memory.ts")).memoryFiles(env, folders),
  history,
  loadWire: async () => (await import("./wire.ts")).wire,
  loadSetup: async () => (await import("./setup.ts")).setup,
};
