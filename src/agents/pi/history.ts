import { basename, dirname, join } from "node:path";
import { filesIn } from "../locations.ts";
import type { History } from "../profile.ts";
import { idInPath, piFolder } from "./folder.ts";

export const history: History = {
  folders: (env) => [join(piFolder(env), "sessions"), env.PI_CODING_AGENT_SESSION_DIR || []].flat(),
  // A folder that the variable names has no subfolder for each project.
  patterns: ["*/*_*.jsonl", "*_*.jsonl"],
  keyOf: (path) => basename(path),
  idOf: idInPath,
  findOrigin: (path, id) => filesIn(dirname(path), `*_${id}.jsonl`)[0],
  statesBranchOnce: true,
  colour: { light: "#2f97a3", dark: "#62c3cf" },
  loadReader: async () => (await import("./reader.ts")).reader,
};
