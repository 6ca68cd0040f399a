import type { Entry } from "../../store/entries/entry.ts";
import { entriesByKey } from "../../store/entries/lookup.ts";
import { visibleIn } from "../shared/visibility.ts";
import { anchorOf, givenFiles } from "./anchors.ts";
import { judge } from "./judge.ts";
import { filesAddedTo } from "./kinds/area.ts";
import { MAP_KEY_PREFIX, mapKey, tidyArea } from "./map-text.ts";
import { WorkingTree } from "./tree.ts";
import type { CheckContext } from "./verdict.ts";

export interface LoadedMap {
  area: string;
  status: "FRESH" | "STALE" | "SCOUT REQUIRED";
  /** Why a scout is required. */
  reason?: string;
  /** Missing when a scout is required, and in restricted mode, which also leaves the lists empty. */
  entry?: Entry;
  /** The map is a shared note. */
  shared?: true;
  /** The files that the map covers. */
  files: string[];
  changed: string[];
  added: string[];
  deleted: string[];
}

/** The map of an area, compared with the working tree. */
export async function loadMap(given: string, { store, settings, checkout, project }: CheckContext): Promise<LoadedMap> {
  const area = tidyArea(given);
  const nothing = { area, files: [], changed: [], added: [], deleted: [] };
  const scout = (reason: string): LoadedMap => ({ ...nothing, status: "SCOUT REQUIRED", reason });
  const entry = project && entriesByKey(store, project.seq, mapKey(area)).find(visibleIn({ store, project, checkout }));
  if (!entry) return scout("it has no map");
  const anchor = anchorOf(store, entry);
  const files = givenFiles(anchor);
  if (!anchor || files.length === 0) return scout("its map has no record of the files that it covers");
  if (!checkout) return scout("the project's files are not on this machine");

  const tree = new WorkingTree(checkout);
  const map: LoadedMap = { area, status: "FRESH", entry, files, changed: [], added: [], deleted: [] };
  if (entry.shared) map.shared = true;
  try {
    for (const claim of anchor.claims) {
      if (claim.kind === "area") map.added.push(...(await filesAddedTo(claim, tree)));
      if (claim.kind !== "file") continue;
      const { status } = await judge(claim, tree);
      if (status === "unchecked") return scout("a file of its map cannot be compared");
      if (status !== "fresh") map[status === "stale" ? "changed" : "deleted"].push(claim.cited);
    }
  } catch {
    return scout("its files cannot be read");
  }
  if (map.deleted.length === files.length) return scout("every file of its map is gone");
  const differences = [map.changed.sort(), map.added, map.deleted.sort()].flat();
  const hasUnreadable = anchor.claims.some(({ kind }) => kind === "unreadable");
  if (hasUnreadable && differences.length === 0) return scout("its map has a claim that this version cannot read");
  const status = differences.length > 0 ? "STALE" : "FRESH";
  return settings.mode === "restricted" ? { ...nothing, status } : { ...map, status };
}

/** The areas of the project that have a map. */
export function mappedAreas({ store, settings, project }: CheckContext): string[] {
  if (!project || settings.mode === "restricted") return [];
  const sql =
    "SELECT DISTINCT key FROM entries WHERE project = ?1 AND key > ?2 AND key < ?2 || char(1114111) AND state = 'active' LIMIT 50";
  return store.column<string>(sql, project.seq, MAP_KEY_PREFIX).map((key) => key.slice(MAP_KEY_PREFIX.length));
}
