import { basename, dirname, join } from "node:path";
import { oneLine } from "../../base/text.ts";
import type { Store } from "../db/store.ts";
import { type Alias, addAliases, aliasesOf, isRemote, originOf, readAliases, withoutAliases } from "./aliases.ts";
import { type Checkout, placePathOf } from "./checkout.ts";
import {
  droppedRemotes,
  hasRestartedHistory,
  inodeOf,
  lookAtPlaces,
  type PlaceRow,
  placeRowAt,
  remotesOf,
  stampOf,
} from "./places.ts";
import { createProject, type Project, projectByLooseName, projectBySeq } from "./projects.ts";
import { type Clone, groupByOrigin, groupByRemote } from "./remote-groups.ts";
import { leavingGroups } from "./split-groups.ts";

/** What a checkout was recognised as. */
interface Match {
  project: number;
  /** The checkout's existing row in `places`, if it was only moved or restored. */
  row?: PlaceRow;
  /** The `kin` of the places that it shares a remote with. */
  kin?: number;
}

/** The project that a checkout belongs to, if there is one yet. A writable store also records a new or moved place. */
export function findProject(store: Store, checkout: Checkout): Project | undefined {
  const known = unmovedRow(store, checkout);
  const settled = known && projectBySeq(store, known.project);
  if (settled) return settled;
  const aliases = readAliases(checkout);
  const match = recognise(store, checkout, aliases);
  // Without a match there is nothing to record, so a read does not wait for the write lock.
  return match && (store.writable ? recordPlace(store, checkout, aliases) : projectBySeq(store, match.project));
}

export function ensureProject(store: Store, checkout: Checkout): Project {
  return findProject(store, checkout) ?? recordPlace(store, checkout, readAliases(checkout));
}

/**
 * Whether the checkout's project is due to be split. Until a process that can write does so, it holds another app's
 * memory.
 */
export function needsSplit(store: Store, checkout: Checkout): boolean {
  const row = unmovedRow(store, checkout);
  const match = row ? { project: row.project, row } : recognise(store, checkout, readAliases(checkout));
  if (!match || (store.value<number>("SELECT count(*) FROM places WHERE project = ?", match.project) ?? 0) < 2) {
    return false;
  }
  return leavingGroups(lookAtPlaces(store, match.project, match.row)).length > 0;
}

/** Another project that holds clones of this place's origin. */
export function projectWithOrigin(store: Store, place: Clone, aliases: Alias[], own: number): Match | undefined {
  const origin = { ...place, remotes: place.remotes.filter(({ kind }) => kind === "origin") };
  return candidates(store, origin, aliases)
    .filter((project) => project !== own)
    .map((project) => joinByRemote(store, project, origin, groupByOrigin))
    .find(Boolean);
}

/** True for a project that no folder has taken, and that no remote or commit identifies. */
export function isOnlyNamed(store: Store, project: number): boolean {
  return !store.value("SELECT 1 FROM places WHERE project = ?", project) && aliasesOf(store, project).length === 0;
}

/** A worktree goes by the name of its main checkout. */
export function nameOfPlace(path: string): string {
  return oneLine(basename(path.replace(/\/?\.(git|bare)$/, ""))) || "root";
}

function unmovedRow(store: Store, checkout: Checkout): PlaceRow | undefined {
  const row = placeRowAt(store, placePathOf(checkout));
  return row && row.inode === inodeOf(row.path) ? row : undefined;
}

/**
 * Records the checkout's place, and creates its project if needed. It matches again under the write lock, since another
 * process may have made or merged the project meanwhile.
 */
function recordPlace(store: Store, checkout: Checkout, aliases: Alias[]): Project {
  const path = placePathOf(checkout);
  return store.write(() => {
    const match = recognise(store, checkout, aliases);
    const known = match && projectBySeq(store, match.project);
    const project = known ?? createProject(store, nameOfPlace(path));
    const row = known && match.row;
    store.run("DELETE FROM places WHERE path = ? AND seq IS NOT ?", path, row?.seq ?? null);
    // A row keeps its earlier remotes, which is how src/transfer/projects/regroup.ts sees that they have changed.
    if (row) store.run("UPDATE places SET path = ?, inode = ? WHERE seq = ?", row.path, row.inode, row.seq);
    else addPlace(store, project.seq, path, aliases.filter(isRemote), match?.kin);
    addAliases(store, project.seq, row ? aliases.filter((alias) => !isRemote(alias)) : aliases);
    return project;
  });
}

function addPlace(store: Store, project: number, path: string, remotes: Alias[], kin: number | undefined): void {
  const sql = "INSERT INTO places (path, project, inode, stamp, remotes) VALUES (?, ?, ?, ?, ?)";
  const { seq } = store.run(sql, path, project, inodeOf(path) ?? "", stampOf(path), JSON.stringify(remotes));
  store.run("UPDATE places SET kin = ? WHERE seq = ?", kin ?? seq, seq);
}

/** Matches a checkout to a known project, trying the strongest evidence first. */
function recognise(store: Store, checkout: Checkout, aliases: Alias[]): Match | undefined {
  const place = { path: placePathOf(checkout), remotes: aliases.filter(isRemote) };
  const inode = inodeOf(place.path) ?? "";
  const own = (row: PlaceRow | undefined): Match | undefined =>
    row && { project: row.project, row: { ...row, path: place.path, inode } };
  const joined = (group: typeof groupByRemote): Match | undefined =>
    candidates(store, place, aliases)
      .map((project) => joinByRemote(store, project, place, group))
      .find(Boolean);
  return (
    own(bySamePath(store, place.path, aliases)) ??
    own(byMove(store, inode)) ??
    joined(groupByOrigin) ??
    joined(groupByRemote) ??
    // The same folder before `git init`, or before its repository was removed.
    own(placeRowAt(store, checkout.git ? mainFolder(checkout) : join(checkout.root, ".git"))) ??
    byRootCommit(store, aliases) ??
    byName(store, place.path)
  );
}

function bySamePath(store: Store, path: string, aliases: Alias[]): PlaceRow | undefined {
  const row = placeRowAt(store, path);
  if (!row || row.inode === inodeOf(path)) return row;
  // Something new stands at the old path: a fresh clone or a restored copy, or an unrelated repository.
  const before = aliasesOf(store, row.project);
  if (before.length === 0 || hasRestartedHistory(row)) return row;
  const earlier: Alias[] = row.remotes === null ? before.filter(isRemote) : JSON.parse(row.remotes);
  const origin = originOf(aliases);
  if (origin) return earlier.some(({ kind, value }) => kind === "origin" && value === origin) ? row : undefined;
  const isSameHistory = withoutAliases(aliases, before).length < aliases.length;
  const wasPlainFolder = !path.endsWith(".git") && aliases.length === 0;
  return earlier.length === 0 && (isSameHistory || wasPlainFolder) ? row : undefined;
}

function byMove(store: Store, inode: string): PlaceRow | undefined {
  // Without a birth time, an inode number may simply have been reused.
  return inode.endsWith(":0") ? undefined : store.get("SELECT * FROM places WHERE inode = ?", inode);
}

/**
 * The projects that may match. One with the same root commit counts, as its places may have a remote not yet recorded.
 */
function candidates(store: Store, { path }: Clone, aliases: Alias[]): number[] {
  const sql = `SELECT project FROM json_each(?1) AS given JOIN project_aliases ON project_aliases.value = given.value
               UNION SELECT project FROM json_each(?1) AS given JOIN places ON places.path = given.value`;
  return store.column(sql, JSON.stringify([path, ...aliases.map(({ value }) => value)]));
}

function joinByRemote(store: Store, project: number, place: Clone, group: typeof groupByRemote): Match | undefined {
  const places = lookAtPlaces(store, project);
  const existing = places.filter(({ exists }) => exists);
  // Remotes that no existing place has: all that is known of a deleted clone, or of a project from an import or a sync.
  const unheld = withoutAliases(aliasesOf(store, project).filter(isRemote), [
    ...droppedRemotes(store, project, places),
    ...remotesOf(existing),
  ]);
  const forks = unheld.filter(({ kind }) => kind === "remote");
  const absent = unheld.flatMap((origin) =>
    origin.kind === "origin" ? { path: origin.value, remotes: [origin, ...forks] } : [],
  );
  const deleted = places.filter(({ exists, path }) => !exists && path === originOf(place.remotes));
  const sameRepository = group<Clone>([...existing, ...absent, ...deleted, place]).find((each) => each.includes(place));
  if (!sameRepository || sameRepository.length === 1) return undefined;
  const relative = groupByRemote<Clone>([place, ...existing, ...places.filter(({ exists }) => !exists)])[0];
  return { project, kin: places.find((each) => relative?.includes(each))?.kin };
}

/**
 * Apps made from one starter share a root commit. So this matches only a project whose folders are gone, and only if
 * neither side has a remote.
 */
function byRootCommit(store: Store, aliases: Alias[]): Match | undefined {
  if (aliases.some(isRemote)) return undefined;
  const project = candidates(store, { path: "", remotes: [] }, aliases).find((candidate) => {
    const hasHadRemote = store.value(
      "SELECT 1 FROM project_aliases WHERE project = ? AND kind GLOB '*origin'",
      candidate,
    );
    return !hasHadRemote && !lookAtPlaces(store, candidate).some(({ exists }) => exists);
  });
  return project === undefined ? undefined : { project };
}

/** An import or `--project` can make a project that has no folder yet. */
function byName(store: Store, path: string): Match | undefined {
  const project = projectByLooseName(store, nameOfPlace(path))?.seq;
  return project !== undefined && isOnlyNamed(store, project) ? { project } : undefined;
}

/** The checkout itself, unless it is a linked worktree. */
function mainFolder({ root, git }: Checkout): string {
  return git && basename(git.commonDir) === ".git" ? dirname(git.commonDir) : root;
}
