import { splitTranscriptPath } from "../locations.ts";
import type { Agent } from "../profile.ts";
import { storyIn } from "./story.ts";

const idOf = (path: string): string => splitTranscriptPath(path).id || path;

export const specstory: Agent = {
  name: "specstory",
  title: "SpecStory",
  history: {
    folders: (_env, projects) => projects,
    patterns: [".specstory/history/*.md"],
    liesInProject: true,
    conversationsIn(file) {
      const story = storyIn(file);
      return story ? [{ id: story.id, size: Buffer.byteLength(story.text), mtimeMs: story.changedAt }] : [];
    },
    originalOf: (path) =>
      splitTranscriptPath(path).id ? storyIn(splitTranscriptPath(path).file)?.original : undefined,
    keyOf: idOf,
    idOf,
    colour: { light: "#c2587f", dark: "#e58aab" },
    loadReader: async () => (await import("./reader.ts")).reader,
  },
};
