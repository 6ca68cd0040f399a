import { basename, dirname } from "node:path";
import type { History } from "../profile.ts";
import { sessionsFolder } from "./folder.ts";

export const history: History = {
  folders: (env) => [sessionsFolder(env)],
  patterns: ["*/events.jsonl"],
  keyOf: (path) => basename(dirname(path)),
  idOf: (path) => basename(dirname(path)),
  statesBranchOnce: true,
  writeLagMs: 500,
  colour: { light: "#3f9a68", dark: "#6cc595" },
  loadReader: async () => (await import("./reader.ts")).reader,
};
