import { join } from "node:path";
import type { AgentSetup } from "../profile.ts";
import { configFolder } from "./folder.ts";
import plugin from "./plugin.mjs" with { type: "text" };

export const setup: AgentSetup = {
  hooks: {
    plugin,
    userFile: (env) => join(configFolder(env), "plugins", "moorline.js"),
    projectFile: (project) => join(project, ".opencode", "plugins", "moorline.js"),
  },
  skills: { folder: configFolder },
};
