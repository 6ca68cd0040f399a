import { join } from "node:path";
import { groupedHooks } from "../hooks/groups.ts";
import type { AgentSetup } from "../profile.ts";
import { qwenFolder, settingsFile } from "./folder.ts";
import { TOOLS } from "./tools.ts";

export const setup: AgentSetup = {
  settings: { file: settingsFile, memorySwitches: [["memory", "enableManagedAutoMemory"]] },
  hooks: {
    // Every version reads a timeout of 1,000 or more as milliseconds.
    layout: groupedHooks({
      SessionStart: { timeout: 10_000 },
      UserPromptSubmit: { timeout: 10_000 },
      PostToolUse: { timeout: 10_000, matcher: `^(${TOOLS.edit.join("|")})$` },
      PostToolUseFailure: { timeout: 10_000, matcher: `^(${TOOLS.command.join("|")})$` },
      Stop: { timeout: 10_000 },
      PreCompact: { timeout: 10_000 },
      SessionEnd: { timeout: 3000 },
    }),
    userFile: settingsFile,
    projectFile: (project) => join(project, ".qwen", "settings.json"),
  },
  skills: { folder: qwenFolder },
};
