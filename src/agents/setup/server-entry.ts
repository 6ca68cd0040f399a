import { join } from "node:path";
import { CLEARED_VARIABLES } from "../../base/runtime-variables.ts";
import { defaultHome, type Environment, homeFolder, type Settings } from "../../base/settings.ts";
import type { ConfigFile } from "../config/config-file.ts";
import type { KeyPath } from "../config/dialect.ts";
import type { ServedAgent } from "./choose.ts";

export const SERVER_NAME = "moorline";

/** The folders that a client must be told about, because they are not the defaults. */
export interface Folders {
  MOORLINE_HOME?: string;
  MOORLINE_MODELS?: string;
}

export interface ServerEntry {
  /** The argument list that starts Moorline, up to `serve`. */
  program: string[];
  /** What the user put after `serve`. */
  options: string[];
  folders: Folders;
}

export function entryPath({ server: { table, otherTable } }: ServedAgent, config: ConfigFile): KeyPath {
  const path = [...table, SERVER_NAME];
  return otherTable && config.get(otherTable) && !config.get(path) ? [...otherTable, SERVER_NAME] : path;
}

export function removeEntry({ server: { table, otherTable } }: ServedAgent, config: ConfigFile): void {
  if (otherTable) config.remove([...otherTable, SERVER_NAME]);
  config.remove([...table, SERVER_NAME]);
}

export function readEntry(client: ServedAgent, config: ConfigFile): ServerEntry | undefined {
  const path = entryPath(client, config);
  if (config.get(path) === undefined) return undefined;
  const words = [config.get([...path, "command"]) ?? [], config.list([...path, "args"])].flat().map(String);
  const serve = words.includes("serve") ? words.indexOf("serve") : words.length;
  const folder = (name: keyof Folders): string | undefined => {
    const value = config.get([...path, variablesKey(client), name]);
    return typeof value === "string" && value ? value : undefined;
  };
  return {
    program: words.slice(0, serve),
    options: words.slice(serve + 1),
    folders: { MOORLINE_HOME: folder("MOORLINE_HOME"), MOORLINE_MODELS: folder("MOORLINE_MODELS") },
  };
}

/**
 * The folders to register. An unset variable keeps the registered folder: an upgrade must not switch a client's store.
 */
export function foldersFor(settings: Settings, env: Environment, registered: Folders = {}): Folders {
  const unlessDefault = (path: string, fallback: string): string | undefined => (path === fallback ? undefined : path);
  return {
    MOORLINE_HOME: env.MOORLINE_HOME ? unlessDefault(settings.home, defaultHome(env)) : registered.MOORLINE_HOME,
    MOORLINE_MODELS: env.MOORLINE_MODELS
      ? unlessDefault(settings.models, join(settings.home, "models"))
      : registered.MOORLINE_MODELS,
  };
}

/** The home that a client uses, which is also where its receipt is kept. */
export function homeOf(folders: Folders, env: Environment): string {
  return homeFolder({ ...env, MOORLINE_HOME: folders.MOORLINE_HOME });
}

/** An entry that exists is edited key by key, which keeps whatever the user added to it. */
export function writeEntry(client: ServedAgent, config: ConfigFile, { program, options, folders }: ServerEntry): void {
  const path = entryPath(client, config);
  const words = [...program, "serve", ...options];
  const fields = {
    ...(client.server.type && { type: client.server.type }),
    ...(client.server.commandIsList ? { command: words } : { command: words[0], args: words.slice(1) }),
  };
  if (config.get(path) === undefined) config.set(path, fields);
  for (const [key, value] of Object.entries(fields)) config.set([...path, key], value);
  for (const [key, value] of lackingFields(client, config)) config.set([...path, key], value);
  for (const [name, value] of Object.entries({ ...CLEARED_VARIABLES, ...folders })) {
    const variable = [...path, variablesKey(client), name];
    if (value === undefined) config.remove(variable);
    else config.set(variable, value);
  }
}

/** The fields that the entry lacks, or whose list lacks an item, each with the value that it should have. */
export function lackingFields(client: ServedAgent, config: ConfigFile): [string, unknown][] {
  const { defaults = {}, lists = {} } = client.server;
  const path = entryPath(client, config);
  const unset = Object.entries(defaults).filter(([key]) => config.get([...path, key]) === undefined);
  const completed = Object.entries(lists).flatMap(([key, items]): [string, unknown][] => {
    const present = config.list([...path, key]);
    const lacking = items.filter((item) => !present.includes(item));
    return lacking.length > 0 ? [[key, [...present, ...lacking]]] : [];
  });
  return [...unset, ...completed];
}

export function clearsRuntimeVariables(client: ServedAgent, config: ConfigFile): boolean {
  const variables = [...entryPath(client, config), variablesKey(client)];
  return Object.keys(CLEARED_VARIABLES).every((name) => config.get([...variables, name]) === "");
}

function variablesKey(client: ServedAgent): string {
  return client.server.commandIsList ? "environment" : "env";
}
