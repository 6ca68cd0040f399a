import { join } from "node:path";
import type { AgentSetup } from "../profile.ts";
import { piFolder } from "./folder.ts";
import plugin from "./plugin.mjs" with { type: "text" };

export const setup: AgentSetup = {
  hooks: {
    plugin,
    userFile: (env) => join(piFolder(env), "extensions", "moorline.js"),
    projectFile: (project) => join(project, ".pi", "extensions", "moorline.js"),
  },
  skills: { folder: piFolder },
};
