import { basename, dirname, join } from "node:path";
import { filesIn, splitTranscriptPath } from "../locations.ts";
import type { History } from "../profile.ts";
import { conversationsInDatabase } from "./database.ts";
import { cursorFolder, databaseFile } from "./folder.ts";

const TRANSCRIPTS = "*/agent-transcripts/**/*.jsonl";

const idOf = (path: string): string => splitTranscriptPath(path).id || basename(path, ".jsonl");

export const history: History = {
  folders: (env) => [join(cursorFolder(env), "projects"), dirname(databaseFile(env))],
  patterns: [TRANSCRIPTS, "state.vscdb"],
  conversationsIn(file, id) {
    if (!file.endsWith(".vscdb")) return undefined;
    // The editor may keep a conversation in both places. Hooks name the file, so that one is read.
    const filed = new Set(id ? [] : filesIn(join(cursorFolder(process.env), "projects"), TRANSCRIPTS).map(idOf));
    return conversationsInDatabase(file, id).filter((each) => !filed.has(each.id));
  },
  keyOf: (path) => (path.endsWith(".jsonl") ? idOf(path) : `editor/${idOf(path)}`),
  idOf,
  findSubagents: (path) => filesIn(join(dirname(path), "subagents"), "*.jsonl"),
  statesBranchOnce: true,
  colour: { light: "#a08a2c", dark: "#d4bf62" },
  loadReader: async () => (await import("./reader.ts")).reader,
};
