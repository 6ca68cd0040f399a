import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { type Config, entriesOf, isTable, PER_PROJECT } from "./config-keys.ts";
import { routedConfig, sendsTextAway, withStraySwitches } from "./config-layers.ts";
import { messageOf, UserError } from "./errors.ts";
import { expandTilde } from "./paths.ts";
import { parseRoutes, type Route } from "./routes.ts";
import { withoutRuntimeVariables } from "./runtime-variables.ts";
import { SETTINGS, type SettingKey, type SettingValues } from "./setting-table.ts";
import { parseToml } from "./toml.ts";

export type Environment = Record<string, string | undefined>;

export interface Homes {
  /** `MOORLINE_HOME` or its default: the home of every folder that no route covers. Its config holds the routes. */
  mainHome: string;
  routes: Route[];
}

export interface Settings extends SettingValues, Homes {
  /** The folder that holds the store in use, and its `config.toml`. */
  home: string;
  byProject: Map<string, Partial<SettingValues>>;
  /** The names of the `[projects.NAME]` tables that have `disable = true`. */
  disabledProjects: string[];
}

export function defaultHome(env: Environment = process.env): string {
  return join(env.HOME || homedir(), ".moorline");
}

/** The main home. */
export function homeFolder(env: Environment = process.env): string {
  return env.MOORLINE_HOME ? resolve(expandTilde(env.MOORLINE_HOME, env)) : defaultHome(env);
}

export function configPath(home: string): string {
  return join(home, "config.toml");
}

export function variableFor(key: SettingKey): string {
  return key === "hub" ? "HF_ENDPOINT" : `MOORLINE_${key.toUpperCase()}`;
}

/** The value that the environment gives a setting in `home`. An empty variable counts as unset. */
export function fromEnvironment(key: SettingKey, home: string, env: Environment): string | undefined {
  const given = env[variableFor(key)];
  return given && (home === homeFolder(env) || !sendsTextAway(key, given)) ? given : undefined;
}

export function readConfig(home: string): Config {
  const path = configPath(home);
  if (!existsSync(path)) return {};
  try {
    return parseToml(readFileSync(path));
  } catch (cause) {
    throw new UserError(`${path} cannot be read. ${messageOf(cause)}. Correct the file or move it away.`, { cause });
  }
}

/** Validates no setting, so that `config` and `doctor` can find a home whose settings are invalid. */
export function loadHomes(env: Environment = process.env, main: Config = readConfig(homeFolder(env))): Homes {
  const mainHome = homeFolder(env);
  return { mainHome, routes: parseRoutes(main, mainHome, configPath(mainHome), env) };
}

/** Every home in use, the main one first. */
export function allHomes({ mainHome, routes }: Homes): string[] {
  return [...new Set([mainHome, ...routes.map(({ home }) => home)])];
}

/** The config that applies in `home`, including what it inherits from the main home. */
export function configFor(home: string, mainHome: string, main: Config = readConfig(mainHome)): Config {
  const config = withStraySwitches(main);
  return home === mainHome ? config : routedConfig(config, withStraySwitches(readConfig(home)));
}

/**
 * The settings of one home: by default the main one, or the one that this process was started for. `settingsAt` picks
 * the home for a folder. The environment wins over `config.toml`, which wins over the default.
 */
export function loadSettings(
  env: Environment = process.env,
  home: string = env.MOORLINE_FIXED_HOME || homeFolder(env),
): Settings {
  const main = readConfig(homeFolder(env));
  const homes = loadHomes(env, main);
  const config = configFor(home, homes.mainHome, main);
  const ownerOf = (key: SettingKey): string => (readConfig(home)[key] === undefined ? homes.mainHome : home);
  const parsed = (key: SettingKey, given: unknown, place: string): unknown => {
    const { fallback, parse, expected } = SETTINGS[key];
    const value = given === undefined ? fallback : parse(String(given).trim());
    if (value !== undefined) return value;
    throw new UserError(`${place} is ${JSON.stringify(given)}. Set it to ${expected}.`);
  };
  const read = (key: SettingKey, table: Config, place: string = key): [SettingKey, unknown] => {
    const variable = fromEnvironment(key, home, env);
    return [key, parsed(key, variable ?? table[key], variable ? variableFor(key) : `${place} in ${configPath(home)}`)];
  };
  const values = Object.fromEntries(
    (Object.keys(SETTINGS) as SettingKey[]).map((key) => read(key, config)),
  ) as SettingValues;

  const byProject: Settings["byProject"] = new Map();
  const disabledProjects: string[] = [];
  for (const [name, table] of entriesOf(config.projects)) {
    if (!isTable(table)) continue;
    const own = PER_PROJECT.map((key) => read(key, { ...config, ...table }, `projects.${name}.${key}`));
    byProject.set(name, Object.fromEntries(own));
    // No variable switches a project back on, since a repository can set a client's environment.
    if (parsed("disable", table.disable, `projects.${name}.disable in ${configPath(home)}`))
      disabledProjects.push(name);
  }
  // A relative folder starts at the home whose config names it, wherever a client happens to start us.
  const start = env.MOORLINE_MODELS ? "." : home === homes.mainHome ? home : ownerOf("models");
  const models = resolve(start, expandTilde(values.models, env));
  return { ...values, ...homes, home, models, byProject, disabledProjects };
}

/** Whether some folders have their own home or are switched off. If not, a conversation's folder does not matter. */
export function hasPerFolderSettings({ routes, disabledProjects }: Settings): boolean {
  return routes.length > 0 || disabledProjects.length > 0;
}

export function settingsForProject(settings: Settings, name: string): Settings {
  return { ...settings, ...settings.byProject.get(name) };
}

/** The environment for a Moorline subprocess. It pins this home, whichever folder the subprocess runs in or reads. */
export function childEnvironment({ mainHome, home, models }: Settings): Environment {
  return { ...withoutRuntimeVariables(), MOORLINE_HOME: mainHome, MOORLINE_FIXED_HOME: home, MOORLINE_MODELS: models };
}
