// Compares the places that the store knows with what is on the disk now.
import { existsSync, lstatSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Store } from "../db/store.ts";
import { type Alias, aliasesOf, isRemote, readRemotes, withoutAliases } from "./aliases.ts";
import { readHead } from "./checkout.ts";
import { groupByRemote } from "./remote-groups.ts";

/** The stamp of a place that was not found when it was last looked for. */
export const MISSING = "missing";

/** The job that splits or merges a project after its places' remotes change. Its target is a worktree's root. */
export const REGROUP_JOB = "regroup";

/** A row of `places`. The columns are explained in the migration. */
export interface PlaceRow {
  seq: number;
  path: string;
  project: number;
  inode: string;
  stamp: string;
  remotes: string | null;
  kin: number | null;
  is_split: number | null;
}

/** A place as it is now. One that is gone keeps the remotes that it last had. */
export interface Place {
  row: PlaceRow;
  path: string;
  exists: boolean;
  stamp: string;
  remotes: Alias[];
  earlierRemotes: Alias[];
  kin: number;
}

export function placeRowAt(store: Store, path: string): PlaceRow | undefined {
  return store.get("SELECT * FROM places WHERE path = ?", path);
}

export function inodeOf(path: string): string | undefined {
  // An unreadable folder, such as one on a drive that was ejected, counts as gone.
  const stats = existsSync(path) ? statSync(path) : undefined;
  return stats && `${stats.ino}:${stats.birthtimeMs}`;
}

/** When the place's folder was created, or 0 if the file system does not record that. */
export function birthTimeOf({ inode }: PlaceRow): number {
  return Number(inode.split(":")[1]) || 0;
}

/**
 * Whether only the repository was replaced, as by `rm -rf .git && git init` in a clone of a starter: the folder is
 * the one that held the old repository, and has files from before the new one, which a clone into it would not.
 */
export function hasRestartedHistory(row: PlaceRow): boolean {
  const folder = dirname(row.path);
  const bornAt = (name: string): number =>
    lstatSync(join(folder, name), { throwIfNoEntry: false })?.birthtimeMs || Infinity;
  if (basename(row.path) !== ".git" || bornAt(".") > birthTimeOf(row)) return false;
  return readdirSync(folder).some((name) => bornAt(name) < bornAt(".git"));
}

export function isGitDir(path: string): boolean {
  return existsSync(join(path, "HEAD")) && existsSync(join(path, "objects"));
}

/** A value that changes when git's config does, and at the first commit. The remotes are then read again. */
export function stampOf(path: string): string {
  if (!isGitDir(path)) return "0:unborn";
  const configChanged = statSync(join(path, "config"), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const { commit } = readHead({ root: path, git: { ownDir: path, commonDir: path } });
  return `${configChanged}:${commit ? "born" : "unborn"}`;
}

/**
 * The project's places, in order of first use. Git is started only for one whose config has changed. `moved` stands in
 * for an outdated row that a read-only store could not update.
 */
export function lookAtPlaces(store: Store, project: number, moved?: PlaceRow): Place[] {
  const rows = store.all<PlaceRow>("SELECT * FROM places WHERE project = ? ORDER BY seq", project);
  const places = rows.map((row) => lookAt(store, row.seq === moved?.seq ? moved : row));
  const unsorted = places.filter(({ row }) => row.kin === null);
  for (const group of groupByRemote(unsorted.map((place) => ({ place, ...place, remotes: place.earlierRemotes })))) {
    for (const { place } of group) place.kin = group[0]?.kin ?? place.kin;
  }
  return places;
}

export function hasNewRemotes({ remotes, earlierRemotes }: Place): boolean {
  return !Bun.deepEquals(remotes, earlierRemotes);
}

export function needsSaving({ row, stamp }: Place): boolean {
  return row.stamp !== stamp || row.remotes === null;
}

export function savePlace(store: Store, { row, stamp, remotes, kin }: Place): void {
  const sql = "UPDATE places SET stamp = ?, remotes = ?, kin = ? WHERE seq = ?";
  store.run(sql, stamp, JSON.stringify(remotes), kin, row.seq);
}

/** The project's remotes that its places have given up. A new clone of one of those is no longer this project. */
export function droppedRemotes(store: Store, project: number, places: Place[]): Alias[] {
  const existing = places.filter(({ exists }) => exists);
  const isFirstLook = existing.some(({ row, path }) => row.remotes === null && isGitDir(path));
  const held = isFirstLook ? aliasesOf(store, project).filter(isRemote) : existing.flatMap((p) => p.earlierRemotes);
  return withoutAliases(held, remotesOf(existing));
}

export function remotesOf(places: Place[]): Alias[] {
  return places.flatMap(({ remotes }) => remotes);
}

function lookAt(store: Store, row: PlaceRow): Place {
  const { path } = row;
  const saved: Alias[] | undefined = row.remotes === null ? undefined : JSON.parse(row.remotes);
  const exists = inodeOf(path) === row.inode;
  const stamp = exists ? stampOf(path) : MISSING;
  const isAsSaved = !exists || (saved && stamp === row.stamp);
  const read = isAsSaved ? saved : isGitDir(path) ? readRemotes(path) : [];
  const remotes = read ?? saved ?? [];
  const earlierRemotes =
    saved ?? (exists && stamp !== row.stamp ? onlyOrigin(store, row.project) : undefined) ?? remotes;
  // If git fails, the old stamp is kept, so that the next call reads the remotes again.
  return {
    row,
    path,
    exists,
    stamp: exists && !read ? row.stamp : stamp,
    remotes,
    earlierRemotes,
    kin: row.kin ?? row.seq,
  };
}

/** What a place with no remotes on record must have had, if its project has only ever had one origin. */
function onlyOrigin(store: Store, project: number): Alias[] | undefined {
  const origins = aliasesOf(store, project).filter(({ kind }) => kind === "origin");
  return origins.length === 1 ? origins : undefined;
}
