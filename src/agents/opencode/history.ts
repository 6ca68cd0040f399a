import { basename, dirname } from "node:path";
import { splitTranscriptPath } from "../locations.ts";
import type { History } from "../profile.ts";
import { conversationsIn } from "./database.ts";
import { databaseFile } from "./folder.ts";

const idOf = (path: string): string => splitTranscriptPath(path).id || basename(path);

export const history: History = {
  folders: (env) => [dirname(databaseFile(env))],
  // Each release channel has a file of its own.
  patterns: ["opencode*.db"],
  conversationsIn,
  keyOf: idOf,
  idOf,
  findOrigin: (path, id) => `${splitTranscriptPath(path).file}#${id}`,
  statesBranchOnce: true,
  colour: { light: "#6f7785", dark: "#a3abb9" },
  loadReader: async () => (await import("./reader.ts")).reader,
};
