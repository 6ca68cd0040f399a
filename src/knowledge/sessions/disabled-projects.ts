// Finds the projects that config.toml switches off, with `disable = true` under `[projects.NAME]`.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { expandTilde, isFullPath, isWithin, physicalPath } from "../../base/paths.ts";
import type { Settings } from "../../base/settings.ts";
import type { Store } from "../../store/db/store.ts";
import { nameOfRemote } from "../../store/projects/by-remote.ts";
import { nearestCheckout, repositoryFolder } from "../../store/projects/homes.ts";
import { projectByName, projectBySeq } from "../../store/projects/projects.ts";
import { findPlace } from "./placing.ts";

/**
 * The name of the table that switches `folder` off, if one does. A folder that is switched off never becomes a
 * project, so the folder's own name counts too, unless the store knows that name as another project's.
 */
export function disablingTable(
  settings: Settings,
  store: Store | undefined,
  folder: string,
  remote?: string,
): string | undefined {
  if (settings.disabledProjects.length === 0) return undefined;
  const place = store && findPlace(store, folder, remote);
  const project = place && projectBySeq(store, place.project);
  const folders = [...folderNames(folder), ...(remote && !existsSync(folder) ? [nameOfRemote(remote)] : [])];
  return settings.disabledProjects.find((name) => {
    if (isFullPath(name)) return liesIn(physicalPath(expandTilde(name, process.env)), folder);
    if (project && isSameName(name, project.name)) return true;
    const named = store && projectByName(store, name);
    if (project && named) return named.seq === project.seq;
    return folders.some((each) => isSameName(name, each));
  });
}

export function isProjectDisabled({ disabledProjects }: Settings, store: Store, seq: number): boolean {
  const project = projectBySeq(store, seq);
  return project !== undefined && disabledProjects.some((name) => isSameName(name, project.name));
}

/** Records that a `[projects.NAME]` table has matched a folder, so that it is not reported as matching no project. */
export function noteTableUsed(home: string, name: string): void {
  const path = usePath(home, name);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(path, "", { mode: 0o600 });
}

export function wasTableUsed(home: string, name: string): boolean {
  return existsSync(usePath(home, name));
}

/** The names that a project in this folder could be given. */
export function folderNames(folder: string): string[] {
  const checkout = nearestCheckout(folder);
  const own = checkout.git ? [checkout.root, repositoryFolder(checkout).replace(/\.git$/, "")] : [];
  // A folder that is gone may have been a repository of its own.
  return (checkout.git && existsSync(folder) ? own : [folder, ...own]).map((path) => basename(path));
}

/** Matches a table that is named by a path. Codex's config names projects that way, so people do it here too. */
function liesIn(named: string, folder: string): boolean {
  const checkout = nearestCheckout(folder);
  const paths = checkout.git ? [folder, repositoryFolder(checkout)] : [folder];
  return paths.some((path) => isWithin(named, physicalPath(path)));
}

function isSameName(a: string, b: string): boolean {
  return a.normalize().toLowerCase() === b.normalize().toLowerCase();
}

function usePath(home: string, name: string): string {
  return join(home, "disabled", Bun.SHA256.hash(name, "hex"));
}
