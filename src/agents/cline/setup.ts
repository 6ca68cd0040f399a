import { join } from "node:path";
import type { AgentSetup } from "../profile.ts";
import { clineFolder } from "./folder.ts";
import plugin from "./plugin.mjs" with { type: "text" };

export const setup: AgentSetup = {
  // Cline's command hooks cannot add context at the start or with a prompt.
  hooks: {
    plugin,
    userFile: (env) => join(clineFolder(env), "plugins", "moorline.js"),
    projectFile: (project) => join(project, ".cline", "plugins", "moorline.js"),
  },
  skills: { folder: clineFolder },
};
