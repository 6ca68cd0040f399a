import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import type { History } from "../profile.ts";
import { idOf, isSavedChat, storageOf, userFolder } from "./folder.ts";

const EVENTS = "GitHub.copilot-chat/transcripts";

export const history: History = {
  folders: (env) => [join(userFolder(env), "workspaceStorage")],
  patterns: ["*/chatSessions/*.json{,l}", `*/${EVENTS}/*.jsonl`],
  // The editor saves every chat, but late. While hooks are on, the latest also have a log of events, which is read instead.
  conversationsIn: (file) =>
    isSavedChat(file) && existsSync(join(storageOf(file) ?? "", EVENTS, `${idOf(file)}.jsonl`)) ? [] : undefined,
  keyOf: (path) => `${isSavedChat(path) ? "chats" : "events"}/${basename(path)}`,
  idOf,
  statesBranchOnce: true,
  colour: { light: "#2f8fb5", dark: "#62bbdf" },
  loadReader: async () => (await import("./reader.ts")).reader,
};
