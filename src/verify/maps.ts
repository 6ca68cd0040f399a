import type { Entry } from "../memory/entry.ts";
import type { CheckContext } from "./verdicts.ts";

export interface LoadedMap {
  area: string;
  status: "FRESH" | "STALE" | "SCOUT REQUIRED";
  entry?: Entry;
  files: string[];
  changed: string[];
  added: string[];
  deleted: string[];
}

export async function loadMap(area: string, _context: CheckContext): Promise<LoadedMap> {
  return { area, status: "SCOUT REQUIRED", files: [], changed: [], added: [], deleted: [] };
}

/** Holds stored text, so the caller fences it for an agent. */
export function renderMap({ area, status }: LoadedMap): string {
  return `Map of ${area}: ${status}`;
}
