import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { messageOf, UserError } from "./errors.ts";
import { SETTINGS, type SettingKey, type SettingValues } from "./setting-table.ts";
import { parseToml } from "./toml.ts";

export type Environment = Record<string, string | undefined>;

export type Settings = SettingValues & {
  /** The folder that holds the store and `config.toml`. */
  home: string;
  byProject: Map<string, Partial<SettingValues>>;
};

/** The keys of `config.toml` that hold tables rather than settings. */
export const TABLES = ["projects", "providers"];

/** What a `[projects.NAME]` table in `config.toml` can set. */
export const PER_PROJECT: SettingKey[] = ["recency_days", "recency_weight", "ranking_off"];

export function defaultHome(env: Environment = process.env): string {
  return join(env.HOME || homedir(), ".moorline");
}

export function homeFolder(env: Environment = process.env): string {
  return env.MOORLINE_HOME ? resolve(expandTilde(env.MOORLINE_HOME, env)) : defaultHome(env);
}

export function configPath(home: string): string {
  return join(home, "config.toml");
}

export function variableFor(key: SettingKey): string {
  return key === "hub" ? "HF_ENDPOINT" : `MOORLINE_${key.toUpperCase()}`;
}

export function readConfig(home: string): Record<string, unknown> {
  const path = configPath(home);
  if (!existsSync(path)) return {};
  try {
    return parseToml(readFileSync(path));
  } catch (cause) {
    throw new UserError(`${path} cannot be read. ${messageOf(cause)}. Correct the file or move it away.`, { cause });
  }
}

/** The environment wins over `config.toml`, which wins over the default. An empty variable counts as unset. */
export function loadSettings(env: Environment = process.env): Settings {
  const home = homeFolder(env);
  const config = readConfig(home);
  const read = (key: SettingKey, table: Record<string, unknown>, place: string = key): [SettingKey, unknown] => {
    const { fallback, parse, expected } = SETTINGS[key];
    const fromVariable = env[variableFor(key)];
    const given = fromVariable || table[key];
    if (given === undefined) return [key, fallback];
    const value = parse(String(given).trim());
    if (value !== undefined) return [key, value];
    const where = fromVariable ? variableFor(key) : `${place} in ${configPath(home)}`;
    throw new UserError(`${where} is ${JSON.stringify(given)}. Set it to ${expected}.`);
  };
  const values = Object.fromEntries(
    (Object.keys(SETTINGS) as SettingKey[]).map((key) => read(key, config)),
  ) as SettingValues;
  const byProject = new Map(
    Object.entries(Object(config.projects)).map(([name, table]) => {
      const own = PER_PROJECT.map((key) => read(key, { ...config, ...Object(table) }, `projects.${name}.${key}`));
      return [name, Object.fromEntries(own)];
    }),
  );
  // A relative folder in the config must not depend on where a client happens to start us.
  const models = resolve(env.MOORLINE_MODELS ? "." : home, expandTilde(values.models, env));
  return { ...values, home, models, byProject };
}

export function settingsForProject(settings: Settings, name: string): Settings {
  return { ...settings, ...settings.byProject.get(name) };
}

// Client configs pass values to us without a shell, so nothing else would expand it.
function expandTilde(path: string, env: Environment): string {
  return path.replace(/^~(?=\/|$)/, () => env.HOME || homedir());
}
