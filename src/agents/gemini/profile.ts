import { join } from "node:path";
import { userHome } from "../locations.ts";
import type { Agent } from "../profile.ts";

export const gemini: Agent = {
  name: "gemini",
  title: "Gemini CLI",
  server: { file: (env) => join(userHome(env), ".gemini", "settings.json"), table: ["mcpServers"] },
  instructionFiles: ["GEMINI.md", ".gemini/skills/**/*.md"],
};
