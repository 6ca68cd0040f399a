import { readFileSync } from "node:fs";
import { parseRecord } from "../transcripts/json.ts";

/** The objects of a file in JSON Lines. A line that is damaged or half written is passed over, unless all are. */
export function rowsOf(path: string): Record<string, unknown>[] {
  const lines = readFileSync(path, "utf8").split("\n");
  // Trimming also takes off a byte order mark and a carriage return.
  const rows = lines.map((line) => parseRecord(line.trim())).filter((row) => row !== undefined);
  if (rows.length === 0 && lines.slice(0, -1).some((line) => line.trim())) throw new SyntaxError();
  return rows;
}
