import type { Store } from "../db/store.ts";
import { GLOBAL } from "../projects/projects.ts";

export const GROUPS = ["notes", "sessions", "code"] as const;
export type Group = (typeof GROUPS)[number];

/**
 * One project's entries of one group, either active or retired. Each shelf has its own keyword statistics and its own
 * vectors, so a search pays for, and is ranked by, only the shelves that it covers.
 */
export interface Shelf {
  seq: number;
  project: number;
  grouping: Group;
  retired: 0 | 1;
  entries: number;
  /** The summed length of its entries. */
  terms: number;
}

export interface Scope {
  /** Every project if left out. */
  projects?: number[];
  /** Every group if left out. */
  groups?: readonly Group[];
  /** Also what is superseded or archived. */
  retired?: boolean;
  /** False leaves out the conversations that belong to no project. */
  globalSessions?: boolean;
}

export function shelfFor(store: Store, project: number, group: Group, retired: boolean): number {
  const identity = [project, group, Number(retired)];
  return (
    store.value<number>("SELECT seq FROM shelves WHERE project = ? AND grouping = ? AND retired = ?", ...identity) ??
    store.run("INSERT INTO shelves (project, grouping, retired) VALUES (?, ?, ?)", ...identity).seq
  );
}

export function shelvesIn(store: Store, scope: Scope): Shelf[] {
  const { projects, groups = GROUPS, retired = false, globalSessions = true } = scope;
  return store
    .all<Shelf>(
      "SELECT * FROM shelves WHERE entries > 0 AND (?1 IS NULL OR project IN (SELECT value FROM json_each(?1)))",
      projects ? JSON.stringify(projects) : null,
    )
    .filter((shelf) => groups.includes(shelf.grouping) && (retired || !shelf.retired))
    .filter((shelf) => globalSessions || shelf.project !== GLOBAL || shelf.grouping !== "sessions");
}

export function entriesOn(shelves: Shelf[]): number {
  return shelves.reduce((sum, shelf) => sum + shelf.entries, 0);
}
