// Which home a folder belongs to. Hooks import this file, so it stays light.
import { existsSync, statSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { expandTilde, isWithin, physicalPath } from "../../base/paths.ts";
import type { Route } from "../../base/routes.ts";
import { type Environment, type Homes, loadSettings, type Settings } from "../../base/settings.ts";
import { type Checkout, locateCheckout } from "./checkout.ts";

/** The settings of the home that `folder` belongs to. */
export function settingsAt(folder: string, env: Environment = process.env): Settings {
  const settings = loadSettings(env);
  const home = env.MOORLINE_FIXED_HOME ? settings.home : homeAt(settings, folder);
  return home === settings.home ? settings : loadSettings(env, home);
}

/** The folder that a call acts on: the one in `--project PATH`, or else the caller's own. */
export function chosenFolder(cwd: string, project: unknown): string {
  return (typeof project === "string" && folderNamedBy(cwd, project)) || cwd;
}

/**
 * The folder that a `project` argument names, or undefined for a project's name, which may hold a slash too. It expands
 * `~`, since an MCP tool's argument passes through no shell.
 */
export function folderNamedBy(cwd: string, project: string): string | undefined {
  const path = resolve(cwd, expandTilde(project, process.env));
  const isPath = /^(\/|(\.\.?|~)(\/|$))/.test(project) || (project.includes("/") && existsSync(`${path}/`));
  return isPath ? path : undefined;
}

/** The folder need not exist. */
export function homeAt({ mainHome, routes }: Homes, folder: string): string {
  if (routes.length === 0) return mainHome;
  const path = physicalPath(resolve(folder));
  const routeOf = (place: string): Route | undefined => routes.find((route) => isWithin(route.folder, place));
  const own = routeOf(path);
  const checkout = nearestCheckout(path);
  // A worktree goes with its repository, unless a route names the worktree itself.
  if (checkout.git && !(own && isWithin(checkout.root, own.folder))) {
    const repository = routeOf(join(repositoryFolder(checkout), relative(checkout.root, path)));
    if (repository && !isWithin(repository.folder, path)) return repository.home;
  }
  return own?.home ?? mainHome;
}

/** A test of whether a path from the root of a working tree belongs to another home than the one in use. */
export function otherHomePathTest(settings: Settings, checkout: Checkout): (path: string) => boolean {
  const roots = [checkout.root, repositoryFolder(checkout)];
  const inner = settings.routes.flatMap(({ folder }) =>
    roots.filter((root) => isWithin(root, folder)).map((root) => relative(root, folder)),
  );
  const parts = [...inner, ""]
    .sort((a, b) => b.length - a.length)
    .map((folder) => ({ prefix: folder && `${folder}/`, home: homeAt(settings, join(checkout.root, folder)) }));
  return (path) => parts.find(({ prefix }) => path.startsWith(prefix))?.home !== settings.home;
}

/** The checkout around a path, or around its nearest folder that still exists. */
export function nearestCheckout(path: string): Checkout {
  return existsSync(path) && statSync(path).isDirectory() ? locateCheckout(path) : nearestCheckout(dirname(path));
}

/** The main checkout, or where a bare repository lies. */
export function repositoryFolder({ root, git }: Checkout): string {
  return git?.commonDir.replace(/\/\.(git|bare)$/, "") ?? root;
}
