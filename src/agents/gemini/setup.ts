import { join } from "node:path";
import { groupedHooks } from "../hooks/groups.ts";
import type { AgentSetup } from "../profile.ts";
import { geminiFolder, settingsFile } from "./folder.ts";
import { TOOLS } from "./tools.ts";

export const setup: AgentSetup = {
  hooks: {
    // These timeouts are in milliseconds.
    layout: groupedHooks({
      SessionStart: { timeout: 10_000 },
      BeforeAgent: { timeout: 10_000 },
      AfterTool: { timeout: 10_000, matcher: `^(${[...TOOLS.edit, ...TOOLS.command].join("|")})$` },
      AfterAgent: { timeout: 10_000 },
      SessionEnd: { timeout: 3000 },
    }),
    userFile: settingsFile,
    projectFile: (project) => join(project, ".gemini", "settings.json"),
  },
  skills: { folder: geminiFolder },
};
