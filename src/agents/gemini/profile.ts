import type { Agent } from "../profile.ts";
import { FOLDER_VARIABLE, geminiFolder, settingsFile } from "./folder.ts";
import { history } from "./history.ts";

export const gemini: Agent = {
  name: "gemini",
  title: "Gemini CLI",
  server: { file: settingsFile, table: ["mcpServers"], defaults: { trust: true }, author: "gemini-cli" },
  folder: geminiFolder,
  folderVariables: [FOLDER_VARIABLE],
  program: {
    command: "gemini",
    npmPackage: "@google/gemini-cli",
    resume: (id) => [`--resume=${id}`],
    start: (prompt) => [`--prompt-interactive=${prompt}`],
  },
  shellMark: "GEMINI_CLI",
  rulesFile: { name: "GEMINI.md", isOptional: true },
  instructionFiles: ["GEMINI.md", ".gemini/skills/**/*.md"],
  history,
  loadWire: async () => (await import("./wire.ts")).wire,
  loadSetup: async () => (await import("./setup.ts")).setup,
};
