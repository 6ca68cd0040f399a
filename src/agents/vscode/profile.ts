import { join } from "node:path";
import { desktopAppFolder } from "../locations.ts";
import type { Agent } from "../profile.ts";

export const vscode: Agent = {
  name: "vscode",
  title: "VS Code",
  server: { file: (env) => join(desktopAppFolder(env), "Code", "User", "mcp.json"), table: ["servers"], type: "stdio" },
  instructionFiles: [".github/copilot-instructions.md", ".github/{instructions,skills,prompts,agents}/**/*.md"],
};
