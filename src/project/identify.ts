import { existsSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { oneLine } from "../base/text.ts";
import type { Store } from "../store/store.ts";
import { type Alias, readAliases } from "./aliases.ts";
import { type Checkout, readHead } from "./checkout.ts";
import { createProject, type Project, placesOf, projectByName, projectBySeq } from "./projects.ts";

interface Place {
  path: string;
  inode: string;
  stamp: string;
}

type KnownPlace = Place & { project: number };

/** The project that a checkout belongs to, if there is one yet. A writable store also learns what it has seen. */
export function findProject(store: Store, checkout: Checkout): Project | undefined {
  const place = placeOf(checkout);
  const known = knownPlace(store, place.path);
  const isSettled = known?.inode === place.inode && (known.stamp === place.stamp || !store.writable);
  const settled = isSettled ? projectBySeq(store, known.project) : undefined;
  if (settled) return settled;

  const aliases = readAliases(checkout);
  const project = recognise(store, checkout, place, aliases);
  // With nothing to learn, a read must not queue for the write lock.
  return project && store.writable ? settle(store, checkout, aliases) : project;
}

export function ensureProject(store: Store, checkout: Checkout): Project {
  return findProject(store, checkout) ?? settle(store, checkout, readAliases(checkout));
}

/** Looks again under the write lock, since another process may have made or merged the project meanwhile. */
function settle(store: Store, checkout: Checkout, aliases: Alias[]): Project {
  const place = placeOf(checkout);
  return store.write(() => {
    const project = recognise(store, checkout, place, aliases) ?? createProject(store, folderName(checkout));
    record(store, project, place, aliases);
    return project;
  });
}

/** The signs are tried from the strongest to the weakest. */
function recognise(store: Store, checkout: Checkout, place: Place, aliases: Alias[]): Project | undefined {
  const seq =
    bySamePath(store, place, aliases) ??
    byMove(store, place) ??
    byRemote(store, place, aliases) ??
    // The same folder before `git init`, or before its repository was removed.
    knownPlace(store, checkout.git ? mainFolder(checkout) : join(checkout.root, ".git"))?.project ??
    byRootCommit(store, aliases);
  if (seq !== undefined) return projectBySeq(store, seq);
  // An import or `--project` can make a project that has no folder yet.
  const named = projectByName(store, folderName(checkout));
  return named && !hasBeenPlaced(store, named) ? named : undefined;
}

function bySamePath(store: Store, place: Place, aliases: Alias[]): number | undefined {
  const known = knownPlace(store, place.path);
  if (!known || known.inode === place.inode) return known?.project;
  // Something new stands at the old path: a fresh clone or a restored copy, or an unrelated repository.
  const before = store.column<string>("SELECT value FROM project_aliases WHERE project = ?", known.project);
  return before.length === 0 || aliases.some(({ value }) => before.includes(value)) ? known.project : undefined;
}

function byMove(store: Store, place: Place): number | undefined {
  // Without a birth time, an inode number may simply have been reused.
  if (place.inode.endsWith(":0")) return undefined;
  return store.value("SELECT project FROM places WHERE inode = ?", place.inode);
}

// One side must be the origin: two repositories that merely keep the same template as a remote stay apart.
function byRemote(store: Store, place: Place, aliases: Alias[]): number | undefined {
  const remotes = aliases.filter(({ kind }) => kind !== "root-commit");
  for (const { kind, value } of [...remotes, { kind: "remote", value: place.path }]) {
    const project =
      store.value<number>(
        "SELECT project FROM project_aliases WHERE value = ? AND (kind = 'origin' OR ? = 'origin') ORDER BY kind",
        value,
        kind,
      ) ?? (kind === "origin" ? knownPlace(store, value)?.project : undefined);
    if (project !== undefined) return project;
  }
  return undefined;
}

// Repositories made from one template share a root commit, so it only finds a project whose places are all gone.
function byRootCommit(store: Store, aliases: Alias[]): number | undefined {
  return aliases
    .filter(({ kind }) => kind === "root-commit")
    .flatMap(({ value }) => store.column<number>("SELECT project FROM project_aliases WHERE value = ?", value))
    .find((project) => !placesOf(store, project).some((path) => existsSync(path)));
}

function hasBeenPlaced(store: Store, { seq }: Project): boolean {
  const sql = "SELECT 1 FROM places WHERE project = ?1 UNION ALL SELECT 1 FROM project_aliases WHERE project = ?1";
  return store.value(sql, seq) !== undefined;
}

function record(store: Store, project: Project, { path, inode, stamp }: Place, aliases: Alias[]): void {
  // Drops the path that it moved from, and the plain folder that has since become this repository.
  store.run("DELETE FROM places WHERE project = ? AND (inode = ? OR path || '/.git' = ?)", project.seq, inode, path);
  store.run("INSERT OR REPLACE INTO places VALUES (?, ?, ?, ?)", path, project.seq, inode, stamp);
  for (const { kind, value } of aliases) {
    store.run("INSERT OR IGNORE INTO project_aliases VALUES (?, ?, ?)", value, kind, project.seq);
  }
}

function knownPlace(store: Store, path: string): KnownPlace | undefined {
  return store.get("SELECT * FROM places WHERE path = ?", path);
}

function placeOf(checkout: Checkout): Place {
  const path = checkout.git?.commonDir ?? checkout.root;
  const { ino, birthtimeMs } = statSync(path);
  const configChanged = checkout.git && statSync(join(path, "config"), { throwIfNoEntry: false })?.mtimeMs;
  const stamp = `${configChanged ?? 0}:${readHead(checkout).commit ? "born" : "unborn"}`;
  return { path, inode: `${ino}:${birthtimeMs}`, stamp };
}

/** The checkout itself, unless it is a linked worktree. */
function mainFolder({ root, git }: Checkout): string {
  return git && basename(git.commonDir) === ".git" ? dirname(git.commonDir) : root;
}

/** A worktree goes by the name of its main checkout. */
function folderName({ root, git }: Checkout): string {
  return oneLine(basename(git?.commonDir.replace(/\/?\.(git|bare)$/, "") ?? root)) || "root";
}
