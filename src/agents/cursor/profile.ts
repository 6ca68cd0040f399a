import { join } from "node:path";
import { DESKTOP_APP_VARIABLES } from "../locations.ts";
import type { Agent } from "../profile.ts";
import { cursorFolder } from "./folder.ts";
import { history } from "./history.ts";

export const cursor: Agent = {
  name: "cursor",
  title: "Cursor",
  server: { file: (env) => join(cursorFolder(env), "mcp.json"), table: ["mcpServers"] },
  folder: cursorFolder,
  folderVariables: DESKTOP_APP_VARIABLES,
  program: { command: "cursor-agent", resume: (id) => [`--resume=${id}`], start: (prompt) => ["--", prompt] },
  shellMark: "CURSOR_AGENT",
  instructionFiles: [".cursorrules", ".cursor/{rules,skills,commands}/**/*.{md,mdc}"],
  borrowedHooks: {
    from: [{ name: "claude" }],
    claims: (payload) => "cursor_version" in payload || ("conversation_id" in payload && "workspace_roots" in payload),
  },
  history,
  loadWire: async () => (await import("./wire.ts")).wire,
  loadSetup: async () => (await import("./setup.ts")).setup,
};
