import { join } from "node:path";
import type { Environment } from "../../base/settings.ts";
import { groupedHooks } from "../hooks/groups.ts";
import type { AgentSetup } from "../profile.ts";
import { claudeFolder } from "./folder.ts";

const settingsFile = (env: Environment): string => join(claudeFolder(env), "settings.json");

export const setup: AgentSetup = {
  settings: {
    file: settingsFile,
    allow: { list: ["permissions", "allow"], rule: "mcp__moorline" },
    memorySwitches: [["autoMemoryEnabled"]],
    pluginSwitch: ["enabledPlugins", "moorline@moorline"],
  },
  hooks: {
    layout: groupedHooks({
      SessionStart: { timeout: 10 },
      SubagentStart: { timeout: 10 },
      UserPromptSubmit: { timeout: 10 },
      PreToolUse: { timeout: 10, matcher: "Edit|Write|MultiEdit|NotebookEdit" },
      PostToolUseFailure: { timeout: 10, matcher: "Bash|PowerShell" },
      Stop: { timeout: 10 },
      PreCompact: { timeout: 10 },
      SessionEnd: { timeout: 3 },
    }),
    userFile: settingsFile,
    // Our command holds paths of this machine, so it goes into the settings that are not shared.
    projectFile: (project) => join(project, ".claude", "settings.local.json"),
  },
  skills: {
    folder: claudeFolder,
    reviewerFile: ({ name, description, instructions }) => [
      `agents/${name}.md`,
      `---\nname: ${name}\ndescription: ${description}\ntools: Read, Grep, Glob, Bash\n---\n\n${instructions}`,
    ],
  },
};
