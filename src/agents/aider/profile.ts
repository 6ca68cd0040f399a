import { splitTranscriptPath } from "../locations.ts";
import type { Agent } from "../profile.ts";
import { chatsIn } from "./chats.ts";

const idOf = (path: string): string => splitTranscriptPath(path).id || path;

export const aider: Agent = {
  name: "aider",
  title: "Aider",
  history: {
    folders: (_env, projects) => projects,
    // Given a plain name, the glob throws at a link that leads to itself.
    patterns: [".aider.chat.history.m[d]"],
    liesInProject: true,
    conversationsIn(file, id) {
      const chats = chatsIn(file).filter((chat) => !id || chat.id === id);
      return chats.map(({ id, text, startedAt }) => ({ id, size: Buffer.byteLength(text), mtimeMs: startedAt }));
    },
    keyOf: idOf,
    idOf,
    colour: { light: "#5f9a35", dark: "#93c96b" },
    loadReader: async () => (await import("./reader.ts")).reader,
  },
};
