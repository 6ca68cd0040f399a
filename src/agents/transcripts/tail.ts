// What the end of a JSON Lines transcript tells, without reading the rest.
import type { Dialect } from "./dialect.ts";
import { parseRecord } from "./json.ts";
import type { Occupancy } from "./types.ts";

/**
 * How much of the file's end is read. The first size is nearly always enough; the second gets past a big tool result.
 */
const TAIL_BYTES = [64 * 1024, 2 * 1024 * 1024] as const;

/**
 * How full the context was at the last reply. Only the end of the file is read, to be quick enough for a hook.
 * Undefined if the end does not say, if the file does not exist yet, or if it is compressed and so no longer active.
 */
export async function readOccupancy(dialect: Dialect, path: string): Promise<Occupancy | undefined> {
  const { occupancyHint, occupancyOf } = dialect;
  const file = Bun.file(path);
  if (path.endsWith(".zst") || !(await file.exists())) return undefined;
  for (const bytes of TAIL_BYTES) {
    const tail = await file.slice(Math.max(0, file.size - bytes)).text();
    for (const line of tail.split("\n").reverse()) {
      const row = occupancyHint.test(line) ? parseRecord(line) : undefined;
      const occupancy = row && (dialect.expand?.(row, path) ?? [row]).map(occupancyOf).findLast(Boolean);
      if (occupancy) return occupancy;
    }
    if (file.size <= bytes) break;
  }
  return undefined;
}

export async function readLastTime(path: string): Promise<number | undefined> {
  const file = Bun.file(path);
  const tail = await file.slice(Math.max(0, file.size - TAIL_BYTES[0])).text();
  const [, time = ""] = [...tail.matchAll(/(?<!\\)"timestamp":"([^"]+)"/g)].at(-1) ?? [];
  return Date.parse(time) || undefined;
}
