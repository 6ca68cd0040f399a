import { oneLine, printable } from "../../base/text.ts";
import type { LoadedMap } from "./maps.ts";

const NAMED_FILES = 20;
export const MAP_KEY_PREFIX = "map:";

export function tidyArea(area: string): string {
  return oneLine(area).replace(/^(?:\.\/)+(?=.)|(?<=.)\/+$/g, "");
}

/** The key of an area's map. Saving a map under the same key revises the entry, so an area has only one. */
export function mapKey(area: string): string {
  return MAP_KEY_PREFIX + tidyArea(area).toLowerCase();
}

/** The result holds stored text, so the caller fences it for an agent. */
export function renderMap(map: Omit<LoadedMap, "entry"> & { entry?: { text: string } }): string {
  const { area, status, reason, entry, files, changed, added, deleted } = map;
  const heading = `${map.shared ? "Shared map" : "Map"} of ${area}: ${status}`;
  if (status === "SCOUT REQUIRED") {
    return `${heading}, as ${reason}. Read the area, then save a map with remember (area, files).`;
  }
  const lists = Object.entries({ Changed: changed, New: added, Deleted: deleted, Covers: files })
    .filter(([, paths]) => paths.length > 0)
    .map(([label, paths]) => {
      const more = paths.length > NAMED_FILES ? ` and ${paths.length - NAMED_FILES} more` : "";
      return `${label}: ${oneLine(paths.slice(0, NAMED_FILES).join(", "))}${more}`;
    });
  return [heading, ...lists, ...(entry ? [printable(entry.text)] : [])].join("\n");
}
