import { basename, dirname, join } from "node:path";
import { filesIn } from "../locations.ts";
import type { History } from "../profile.ts";
import { qwenFolder } from "./folder.ts";

export const history: History = {
  folders: (env) => [join(env.QWEN_RUNTIME_DIR || qwenFolder(env), "projects")],
  patterns: ["*/chats/*.jsonl", "*/chats/archive/*.jsonl", "*/subagents/*/agent-*.jsonl"],
  keyOf: (path) => /subagents\/([^/]+\/[^/]+)$/.exec(path)?.[1] ?? basename(path),
  idOf: (path) => basename(path, ".jsonl").replace(/^agent-/, ""),
  laterPaths: (path) => [join(dirname(path), "archive", basename(path))],
  findSubagents: (path) => filesIn(join(dirname(path), "../subagents", basename(path, ".jsonl")), "agent-*.jsonl"),
  writeLagMs: 500,
  colour: { light: "#b8549c", dark: "#e088c6" },
  loadReader: async () => (await import("./reader.ts")).reader,
};
