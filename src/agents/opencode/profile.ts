import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Environment } from "../../base/settings.ts";
import type { Agent } from "../profile.ts";
import { configFolder } from "./folder.ts";
import { history } from "./history.ts";

/** Versions 1 and 2 share their files, so one entry and one plugin serve both. */
export const opencode: Agent = {
  name: "opencode",
  formerName: "opencode2",
  title: "OpenCode",
  server: {
    file: configFile,
    // Version 2 has a table of its own, and reads version 1's too.
    table: ["mcp"],
    otherTable: ["mcp", "servers"],
    type: "local",
    commandIsList: true,
    // Otherwise version 2 offers the tools only to scripts that the model writes.
    defaults: { codemode: false },
    author: "opencode",
  },
  folder: configFolder,
  folderVariables: ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "OPENCODE_DB"],
  program: {
    command: "opencode",
    npmPackage: "opencode-ai",
    resume: (id) => [`--session=${id}`],
    start: (prompt) => [`--prompt=${prompt}`],
  },
  shellVariable: "OPENCODE_SESSION_ID",
  instructionFiles: [".opencode/{agent,command,skill}{,s}/**/*.md"],
  history,
  loadWire: async () => (await import("./wire.ts")).wire,
  loadSetup: async () => (await import("./setup.ts")).setup,
};

function configFile(env: Environment): string {
  const plain = join(configFolder(env), "opencode.json");
  return existsSync(`${plain}c`) ? `${plain}c` : plain;
}
