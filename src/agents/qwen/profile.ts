import type { Agent } from "../profile.ts";
import { qwenFolder, settingsFile } from "./folder.ts";
import { history } from "./history.ts";

export const qwen: Agent = {
  name: "qwen",
  title: "Qwen Code",
  server: {
    file: settingsFile,
    table: ["mcpServers"],
    // Without the second, the model has to search for the tools before it can use them.
    defaults: { trust: true, alwaysLoadTools: true },
    author: "qwen-cli",
  },
  folder: qwenFolder,
  folderVariables: ["QWEN_HOME", "QWEN_RUNTIME_DIR"],
  program: {
    command: "qwen",
    npmPackage: "@qwen-code/qwen-code",
    resume: (id) => [`--resume=${id}`],
    start: (prompt) => [`--prompt-interactive=${prompt}`],
  },
  shellVariable: "QWEN_CODE_SESSION_ID",
  instructionFiles: ["QWEN.md", ".qwen/{rules,skills}/**/*.md"],
  history,
  loadWire: async () => (await import("./wire.ts")).wire,
  loadSetup: async () => (await import("./setup.ts")).setup,
};
