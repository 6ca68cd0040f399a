import { join } from "node:path";
import { userHome } from "../locations.ts";
import type { Agent } from "../profile.ts";

export const cursor: Agent = {
  name: "cursor",
  title: "Cursor",
  server: { file: (env) => join(userHome(env), ".cursor", "mcp.json"), table: ["mcpServers"] },
  instructionFiles: [".cursorrules", ".cursor/{rules,skills,commands}/**/*.{md,mdc}"],
};
