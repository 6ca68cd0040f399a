import { join } from "node:path";
import { flatHooks } from "../hooks/flat.ts";
import { userHome } from "../locations.ts";
import type { AgentSetup } from "../profile.ts";

const HANDLER = { type: "command", timeout: 10 };
const FILE = "moorline-vscode.json";

export const setup: AgentSetup = {
  hooks: {
    // VS Code ignores matchers, and has no event for the end of a conversation.
    layout: flatHooks({
      SessionStart: HANDLER,
      UserPromptSubmit: HANDLER,
      PreToolUse: HANDLER,
      PostToolUse: HANDLER,
      Stop: HANDLER,
      PreCompact: HANDLER,
    }),
    userFile: (env) => join(userHome(env), ".copilot", "hooks", FILE),
    projectFile: (project) => join(project, ".github", "hooks", FILE),
  },
};
