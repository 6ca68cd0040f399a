import { splitTranscriptPath } from "../locations.ts";
import { documentReader } from "../steps/from-document.ts";
import type { TranscriptReader } from "../transcripts/reader.ts";
import { stepsInDatabase } from "./read-database.ts";
import { stepsInFile } from "./read-file.ts";
import { TOOLS } from "./tools.ts";

export const reader: TranscriptReader = {
  ...documentReader({
    client: "cursor",
    tools: TOOLS,
    load: (path) => (path.endsWith(".jsonl") ? stepsInFile(path) : stepsInDatabase(splitTranscriptPath(path))),
  }),
  // Neither store counts tokens, so a hook need not read it.
  occupancy: async () => undefined,
};
