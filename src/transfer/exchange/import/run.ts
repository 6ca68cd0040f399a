import { existsSync, realpathSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { userHome } from "../../../agents/locations.ts";
import { agentsWith } from "../../../agents/registry.ts";
import { UsageError, UserError } from "../../../base/errors.ts";
import type { Environment, Settings } from "../../../base/settings.ts";
import { count } from "../../../base/text.ts";
import type { Store } from "../../../store/db/store.ts";
import { locateCheckout } from "../../../store/projects/checkout.ts";
import { allProjects, foldersOf } from "../../../store/projects/projects.ts";
import type { Workspace } from "../../../store/projects/workspace.ts";
import { badUnit, type Unit, type Units } from "../import-record.ts";
import type { Source, UserFolders } from "../import-source.ts";
import { isFile, isFolder } from "../reading/files.ts";
import { SOURCES } from "../sources/index.ts";
import { jsonLines, STDIN } from "../sources/json-lines.ts";
import { ofThisHome } from "./other-homes.ts";
import { followsSource } from "./owners.ts";
import { importUnits } from "./pipeline.ts";
import type { ImportReport } from "./report.ts";

export interface FoundStore {
  source: string;
  title: string;
  path: string;
}

/** Other programs' stores in their usual places, for the user and for the project at `cwd`. */
export function findStores(cwd: string, only?: string): FoundStore[] {
  const userFolders = userFoldersOf(cwd, process.env);
  return (only ? [sourceNamed(only)] : SOURCES).flatMap((source) => {
    const places = (source.usualPlaces?.(userFolders) ?? []).flatMap((path) =>
      path && existsSync(path) ? realpathSync(path) : [],
    );
    return [...new Set(places)]
      .filter((path) => seemsToBe(source, path))
      .map((path) => ({ source: source.name, title: source.title, path }));
  });
}

export interface ImportRequest {
  /** A file, a folder or `-`. It may be left out when `from` has one store in its usual places. */
  path?: string;
  /** A source's name. Without it, the source is detected from the content. */
  from?: string;
  since?: number;
  project?: string;
  global?: boolean;
  thinking?: boolean;
  dryRun?: boolean;
}

export interface ImportContext {
  store: Store;
  settings: Settings;
  workspace: Workspace;
  cwd: string;
  progress(message: string): void;
}

export async function runImport(request: ImportRequest, context: ImportContext): Promise<ImportReport> {
  const { store, settings, workspace, cwd, progress } = context;
  const named = request.from === undefined ? undefined : sourceNamed(request.from);
  const path = request.path === undefined ? usualStore(named, cwd) : located(request.path, cwd, store);
  const source = recognised(path, named);
  const userFolders = userFoldersOf(cwd, process.env);
  const projects = allProjects(store);
  const units = source.read(path, {
    ...userFolders,
    projects: projects.map(({ name }) => name),
    folders: [...new Set([userFolders.root, ...projects.flatMap(({ seq }) => foldersOf(store, seq))])],
    thinking: request.thinking ?? false,
    maxUnpackedBytes: settings.import_unpacked_mb * 2 ** 20,
  });
  const options = { ...request, workspace, isForeign: source !== jsonLines };
  const isRouted = settings.routes.length > 0 && followsSource(options);
  return importUnits(store, { source: source.name, path }, untilError(isRouted ? ofThisHome(units, settings) : units), {
    ...options,
    onProgress: ({ imported, skipped, older }) => progress(`${count(imported + skipped + older, "record")} read`),
  });
}

/** Turns an error partway through a source into a failed unit, so that the records before it are still imported. */
async function* untilError(units: Units): AsyncGenerator<Unit> {
  let hasGiven = false;
  try {
    for await (const unit of units) {
      hasGiven = true;
      yield unit;
    }
  } catch (error) {
    if (!hasGiven || !(error instanceof UserError)) throw error;
    yield badUnit({}, error.message);
  }
}

function userFoldersOf(cwd: string, env: Environment): UserFolders {
  return { env, home: userHome(env), root: locateCheckout(cwd).root };
}

/** A store that cannot be opened is listed all the same. Importing it says what is wrong. */
function seemsToBe(source: Source, path: string): boolean {
  try {
    return source.recognises(path);
  } catch (error) {
    if (error instanceof UserError) return true;
    throw error;
  }
}

function sourceNamed(name: string): Source {
  const source = SOURCES.find((each) => each.name === name.toLowerCase());
  if (source) return source;
  const names = [...agentsWith("history"), ...SOURCES].map((each) => each.name).join(", ");
  throw new UsageError(`${JSON.stringify(name)} is no source. --from takes ${names}.`);
}

function usualStore(source: Source | undefined, cwd: string): string {
  if (!source) throw new UsageError("Give the path of a file or folder. `moorline import --list` shows what is there.");
  const [only, ...others] = findStores(cwd, source.name);
  if (!only) throw new UserError(`No store of ${source.title} is in its usual place. Give its path.`);
  if (others.length === 0) return only.path;
  throw new UserError(
    `There are several: ${[only, ...others].map(({ path }) => path).join(", ")}. Give the path of one.`,
  );
}

function located(given: string, cwd: string, store: Store): string {
  if (given === STDIN) return given;
  const path = resolve(cwd, given);
  if (!existsSync(path))
    throw new UserError(`${path} does not exist. Check the path, or see \`moorline import --list\`.`);
  // A pipe has no real path.
  const real = isFile(path) || isFolder(path) ? realpathSync(path) : path;
  // The live store is refused unread, since opening and closing its file would drop this process's locks on it.
  const own = realpathSync(store.path);
  if (real === own || real === dirname(own)) throw new UserError(`${path} is the store in use. Give another path.`);
  return real;
}

function recognised(path: string, named: Source | undefined): Source {
  if (path === STDIN) {
    if ((named ?? jsonLines) === jsonLines) return jsonLines;
    throw new UsageError("Only JSON Lines can be read from stdin. Give the path of the store.");
  }
  const source = (named ? [named] : SOURCES).find((each) => each.recognises(path));
  if (source) return source;
  if (named) throw new UserError(`${path} does not look like ${named.title}. Leave out --from, or check the path.`);
  const what = isFolder(path) ? "holds no notes, export or store" : "is an SQLite file, but not of a program";
  throw new UserError(`${path} ${what} that Moorline knows. Convert it to JSON Lines, one {"text": "…"} a line.`);
}
