import { join } from "node:path";
import type { Agent } from "../profile.ts";
import { piFolder } from "./folder.ts";
import { history } from "./history.ts";

export const pi: Agent = {
  name: "pi",
  title: "pi",
  server: {
    file: (env) => join(piFolder(env), "mcp.json"),
    table: ["mcpServers"],
    // Otherwise the model has to search for the tools before it can use them.
    defaults: { exposure: "direct" },
    author: "pi",
  },
  folder: piFolder,
  folderVariables: ["PI_CODING_AGENT_DIR", "PI_CODING_AGENT_SESSION_DIR"],
  program: {
    command: "pi",
    npmPackage: "@earendil-works/pi-coding-agent",
    resume: (id) => ["--session", id],
    // Even after `--`, a word that begins with `@` names a file to attach.
    start: (prompt) => ["--", prompt.replace(/^@/, " @")],
    hasNamesakes: true,
  },
  shellVariable: "PI_SESSION_ID",
  instructionFiles: [".pi/{SYSTEM,APPEND_SYSTEM}.md", ".pi/{skills,prompts}/**/*.md"],
  history,
  loadWire: async () => (await import("./wire.ts")).wire,
  loadSetup: async () => (await import("./setup.ts")).setup,
};
