import { basename, dirname, join } from "node:path";
import { filesIn } from "../locations.ts";
import type { History } from "../profile.ts";
import { geminiFolder } from "./folder.ts";

export const history: History = {
  folders: (env) => [join(geminiFolder(env), "tmp")],
  patterns: ["*/chats/session-*.jsonl", "*/chats/*/*.jsonl"],
  keyOf: (path) => basename(path),
  // A conversation's file is named after the first eight characters of its id, and a subagent's after all of it.
  idOf: (path) => basename(path, ".jsonl").replace(/^session-.*-/, ""),
  findSubagents(path) {
    const start = /^session-.*-(\w{8})\.jsonl$/.exec(basename(path))?.[1];
    return start ? filesIn(dirname(path), `${start}*/*.jsonl`) : [];
  },
  colour: { light: "#8a5fd0", dark: "#b291ee" },
  loadReader: async () => (await import("./reader.ts")).reader,
};
