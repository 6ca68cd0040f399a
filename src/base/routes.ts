// The `[homes]` table of config.toml, which gives folders a store of their own.
import { resolve } from "node:path";
import { type Config, dottedName, entriesOf, isRouteLine, isTable, strayKeys } from "./config-keys.ts";
import { UserError } from "./errors.ts";
import { expandTilde, isFullPath, physicalPath } from "./paths.ts";
import type { Environment } from "./settings.ts";

export interface Route {
  /** The folder's real path, with symbolic links resolved. */
  folder: string;
  home: string;
}

/** The routes, longest folder first. Any doubt is an error, since a route that is skipped records in the wrong home. */
export function parseRoutes(config: Config, mainHome: string, file: string, env: Environment): Route[] {
  const refuse = (path: string[], problem: string): never => {
    throw new UserError(
      `${dottedName(path)} in ${file} ${problem}. Write each route under [homes], as in ` +
        '"~/work" = "~/.moorline-work". Until then nothing is recorded or recalled.',
    );
  };
  if (config.homes !== undefined && !isTable(config.homes)) refuse(["homes"], "is not a table");
  for (const { path, value } of strayKeys(config)) {
    const key = path.at(-1) ?? "";
    const looksLikeRoute = typeof value === "string" && isFullPath(value) && (isFullPath(key) || /^homes?$/.test(key));
    if (looksLikeRoute) refuse(path, "looks like a route, but is in the wrong place");
  }

  const routes: Route[] = [];
  for (const [key, value] of entriesOf(config.homes)) {
    if (!isRouteLine(key, value)) continue;
    const place = ["homes", key];
    if (!isFullPath(key)) refuse(place, "is not a folder that starts with / or ~/");
    if (key.includes("*")) refuse(place, "has a *, but a route names one folder and covers all below it");
    if (typeof value !== "string" || !isFullPath(value)) return refuse(place, "needs a home that starts with / or ~/");
    const folder = physicalPath(resolve(expandTilde(key, env)));
    const named = resolve(expandTilde(value, env));
    // Homes are compared by path, so two paths to the same folder must become one.
    const homes = [mainHome, ...routes.map((route) => route.home)];
    const home = homes.find((known) => physicalPath(known) === physicalPath(named)) ?? named;
    if (routes.some((other) => other.folder === folder && other.home !== home)) {
      refuse(place, "names a folder that another line gives to another home");
    }
    routes.push({ folder, home });
  }
  return routes.sort((a, b) => b.folder.length - a.folder.length);
}
