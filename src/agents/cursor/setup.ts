import { join } from "node:path";
import { flatHooks } from "../hooks/flat.ts";
import type { AgentSetup } from "../profile.ts";
import { cursorFolder } from "./folder.ts";

const HANDLER = { timeout: 10 };

export const setup: AgentSetup = {
  hooks: {
    layout: flatHooks({
      sessionStart: HANDLER,
      beforeSubmitPrompt: HANDLER,
      postToolUse: { ...HANDLER, matcher: "Shell|Write|StrReplace|Edit" },
      postToolUseFailure: { ...HANDLER, matcher: "Shell" },
      stop: HANDLER,
      preCompact: HANDLER,
      sessionEnd: { timeout: 3 },
    }),
    userFile: (env) => join(cursorFolder(env), "hooks.json"),
    projectFile: (project) => join(project, ".cursor", "hooks.json"),
  },
};
