import { oneLine, printable } from "../base/text.ts";
import type { Entry } from "../memory/entry.ts";
import { entryByKey } from "../memory/lookup.ts";
import { addedTo } from "./area.ts";
import { anchorOf, givenFiles } from "./claims.ts";
import { judge } from "./judge.ts";
import { parserFor } from "./parsing.ts";
import { WorkingTree } from "./tree.ts";
import type { CheckContext } from "./verdict.ts";

const NAMED_FILES = 20;

export interface LoadedMap {
  area: string;
  status: "FRESH" | "STALE" | "SCOUT REQUIRED";
  /** Why a scout is required. */
  reason?: string;
  /** Missing when a scout is required, and in restricted mode, which also leaves the lists empty. */
  entry?: Entry;
  /** What the map covers. */
  files: string[];
  changed: string[];
  added: string[];
  deleted: string[];
}

export function tidyArea(area: string): string {
  return oneLine(area).replace(/^(?:\.\/)+(?=.)|(?<=.)\/+$/g, "");
}

/** A project has one map an area, so writing it again revises the same entry. */
export function mapKey(area: string): string {
  return `map:${tidyArea(area).toLowerCase()}`;
}

/** The map of an area, compared with the working tree. */
export async function loadMap(given: string, { store, settings, checkout, project }: CheckContext): Promise<LoadedMap> {
  const area = tidyArea(given);
  const nothing = { area, files: [], changed: [], added: [], deleted: [] };
  const scout = (reason: string): LoadedMap => ({ ...nothing, status: "SCOUT REQUIRED", reason });
  const entry = project && entryByKey(store, project.seq, mapKey(area));
  if (!entry) return scout("it has no map");
  const anchor = anchorOf(store, entry);
  const files = givenFiles(anchor);
  if (!anchor || files.length === 0) return scout("its map has no record of the files that it covers");
  if (!checkout) return scout("the project's files are not on this machine");

  const tree = new WorkingTree(checkout);
  const means = { parse: parserFor(store, settings), follow: async () => undefined };
  const map: LoadedMap = { area, status: "FRESH", entry, files, changed: [], added: [], deleted: [] };
  try {
    for (const claim of anchor.claims) {
      if (claim.kind === "area") map.added.push(...(await addedTo(tree, claim)));
      if (claim.kind !== "file") continue;
      const { status } = await judge(claim, tree, means);
      if (status === "unchecked") return scout("a file of its map cannot be compared");
      if (status !== "fresh") map[status === "stale" ? "changed" : "deleted"].push(claim.cited);
    }
  } catch {
    return scout("its files cannot be read");
  }
  if (map.deleted.length === files.length) return scout("every file of its map is gone");
  const differences = [map.changed.sort(), map.added, map.deleted.sort()].flat();
  const status = differences.length > 0 ? "STALE" : "FRESH";
  return settings.mode === "restricted" ? { ...nothing, status } : { ...map, status };
}

/** Holds stored text, so the caller fences it for an agent. */
export function renderMap({ area, status, reason, entry, files, changed, added, deleted }: LoadedMap): string {
  const heading = `Map of ${area}: ${status}`;
  if (status === "SCOUT REQUIRED") {
    return `${heading}, as ${reason}. Read the area, then save a map with remember (kind map, area, files).`;
  }
  const lists = Object.entries({ Changed: changed, New: added, Deleted: deleted, Covers: files })
    .filter(([, paths]) => paths.length > 0)
    .map(([label, paths]) => {
      const more = paths.length > NAMED_FILES ? ` and ${paths.length - NAMED_FILES} more` : "";
      return `${label}: ${oneLine(paths.slice(0, NAMED_FILES).join(", "))}${more}`;
    });
  return [heading, ...lists, ...(entry ? [printable(entry.text)] : [])].join("\n");
}
