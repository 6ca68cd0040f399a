import { basename, dirname, join } from "node:path";
import { filesIn } from "../locations.ts";
import type { History } from "../profile.ts";
import { sessionsFolder } from "./folder.ts";

export const history: History = {
  folders: (env) => [sessionsFolder(env)],
  // A conversation's folder has its own messages, and those of its subagents.
  patterns: ["*/*.messages.json"],
  keyOf: (path) => join(basename(dirname(path)), basename(path)),
  idOf: (path) => basename(path, ".messages.json"),
  findSubagents(path) {
    const cwd = dirname(path);
    const isTop = basename(path, ".messages.json") === basename(cwd);
    return isTop ? filesIn(cwd, "*.messages.json").filter((file) => file !== path) : [];
  },
  statesBranchOnce: true,
  writeLagMs: 500,
  colour: { light: "#a8862a", dark: "#d6b559" },
  loadReader: async () => (await import("./reader.ts")).reader,
};
