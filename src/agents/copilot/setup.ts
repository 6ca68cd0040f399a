import { join } from "node:path";
import { flatHooks } from "../hooks/flat.ts";
import type { AgentSetup } from "../profile.ts";
import { copilotFolder } from "./folder.ts";

const HANDLER = { type: "command", timeout: 10 };

export const setup: AgentSetup = {
  hooks: {
    // With events spelt like this, the payloads are in the common format.
    layout: flatHooks({
      SessionStart: HANDLER,
      UserPromptSubmit: HANDLER,
      PreToolUse: { ...HANDLER, matcher: "Edit|Write" },
      PostToolUse: { ...HANDLER, matcher: "Bash" },
      Stop: HANDLER,
      PreCompact: HANDLER,
      SessionEnd: { ...HANDLER, timeout: 3 },
    }),
    userFile: (env) => join(copilotFolder(env), "hooks", "moorline.json"),
    projectFile: (project) => join(project, ".github", "hooks", "moorline.json"),
  },
  skills: { folder: copilotFolder },
};
