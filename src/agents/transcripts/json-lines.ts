import type { Dialect } from "./dialect.ts";
import type { TranscriptReader } from "./reader.ts";
import { readLastTime, readOccupancy } from "./tail.ts";

/** A hook may ask for the occupancy alone, so the code that streams and decompresses files is loaded on demand. */
export function jsonLinesReader(dialect: Dialect): TranscriptReader {
  return {
    async *read(path, options) {
      yield* (await import("./read.ts")).readTranscript(dialect, path, options);
    },
    readArchive: async (rows) => (await import("./read.ts")).readArchive(dialect, rows),
    scan: async (path, before, visitor) => (await import("./scan.ts")).scanRows(dialect, path, before, visitor),
    occupancy: (path) => readOccupancy(dialect, path),
    lastTime: readLastTime,
    archive: dialect,
  };
}
