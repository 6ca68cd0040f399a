import { DIALECTS } from "./dialects.ts";
import { parseRecord } from "./json.ts";
import type { Occupancy, TranscriptClient } from "./types.ts";

/** The small tail nearly always has the answer. The large one gets past a big tool result, and bounds the cost. */
const TAIL_BYTES = [64 * 1024, 2 * 1024 * 1024];

/**
 * How full the context was at the last reply, from the end of the file alone, for use within a hook. Undefined when
 * the end does not say, or the file does not exist yet. A compressed file is no running conversation, and gives none.
 */
export async function readOccupancy(client: TranscriptClient, path: string): Promise<Occupancy | undefined> {
  const { occupancyHint, occupancyOf } = DIALECTS[client];
  const file = Bun.file(path);
  if (path.endsWith(".zst") || !(await file.exists())) return undefined;
  for (const bytes of TAIL_BYTES) {
    const tail = await file.slice(Math.max(0, file.size - bytes)).text();
    for (const line of tail.split("\n").reverse()) {
      const row = occupancyHint.test(line) ? parseRecord(line) : undefined;
      const occupancy = row && occupancyOf(row);
      if (occupancy) return occupancy;
    }
    if (file.size <= bytes) break;
  }
  return undefined;
}
