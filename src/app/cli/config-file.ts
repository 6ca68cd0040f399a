// Reads and edits config.toml one key at a time, so that a value which stops other commands can be shown and fixed.
import { existsSync, mkdirSync } from "node:fs";
import { ConfigFile } from "../../agents/config/config-file.ts";
import { valueAt } from "../../agents/config/dialect.ts";
import { writeAtomically } from "../../agents/files.ts";
import { dottedName, PER_PROJECT, strayKeys } from "../../base/config-keys.ts";
import { messageOf, UsageError } from "../../base/errors.ts";
import { redactSecrets } from "../../base/redact/secrets.ts";
import { SETTINGS, type SettingKey } from "../../base/setting-table.ts";
import {
  configFor,
  configPath,
  type Environment,
  fromEnvironment,
  homeFolder,
  loadHomes,
  readConfig,
  variableFor,
} from "../../base/settings.ts";
import { nearestName } from "../../base/spelling.ts";
import { clip } from "../../base/text.ts";
import { folderNames } from "../../knowledge/sessions/disabled-projects.ts";
import { findModel, findReranker } from "../../models/embed/models.ts";
import { describeUnknownStages, namesIn } from "../../search/rank/stage-names.ts";
import { openStore, storePath } from "../../store/db/store.ts";
import { homeAt } from "../../store/projects/homes.ts";
import { projectByName, requireProject } from "../../store/projects/projects.ts";
import { resolveRemote } from "../../transfer/sync/remote.ts";

const HIDDEN = "[hidden]";
const CREDENTIAL_KEY = /(^|_)(key|token|secret|password)$/;
/** The credentials in a URL: everything up to the last `@`, since a password may hold any character, and the query. */
const IN_ADDRESS = /(?<=https?:\/\/)\S*(?=@)|(?<=:\/\/[^\s:/@]*:)\S*(?=@)|(?<=:\/\/[^\s?]*\?)\S+/gi;

/** Extra validation for settings whose values only their feature knows. Each returns the value to write, or throws. */
const VALIDATORS: Partial<Record<SettingKey, (value: string) => string>> = {
  model: (value) => findModel(value) && value,
  reranker: (value) => (findReranker(value) ? value : "none"),
  ranking_off(value) {
    const problem = describeUnknownStages(value, "ranking_off");
    if (problem) throw new UsageError(`${problem} Nothing was changed.`);
    return namesIn(value).join(",") || "none";
  },
  sync_remote: (value) => (value === "none" ? value : resolveRemote(value, process.cwd())),
};

export interface ShownSetting {
  key: SettingKey;
  value: string | number | boolean;
  source: "default" | "file" | "environment";
  variable: string;
  description: string;
  /** Why the value cannot be used. */
  problem?: string;
}

export function homeHere(): string {
  return homeAt(loadHomes(), process.cwd());
}

export function requireKey(given: string, project?: string): SettingKey {
  const key = given.toLowerCase().replaceAll("-", "_") as SettingKey;
  if (!Object.hasOwn(SETTINGS, key)) {
    // Do not echo the value of a mistaken `KEY=VALUE`: it may be a credential.
    const name = clip(given.replace(/[=\s].*/s, "=…"), 40);
    const alike = Object.keys(SETTINGS).filter((known) => known.startsWith(key.slice(0, 4)));
    const next =
      alike.length > 0
        ? `Did you mean ${alike.join(" or ")}?`
        : `Did you mean ${nearestName(name, Object.keys(SETTINGS))}? See \`moorline config list\`.`;
    throw new UsageError(`${JSON.stringify(masked(name))} is not a setting. ${next}`);
  }
  if (project === undefined || PER_PROJECT.includes(key)) return key;
  throw new UsageError(`${key} holds for every project. Only these can differ: ${PER_PROJECT.join(", ")}.`);
}

export function showSetting(key: SettingKey, project?: string, env: Environment = process.env): ShownSetting {
  const home = homeHere();
  const config = configFor(home, homeFolder());
  const { fallback, parse, expected, description } = SETTINGS[key];
  const variable = variableFor(key);
  const own = project && PER_PROJECT.includes(key) ? valueAt(config, ["projects", project, key]) : undefined;
  const fromVariable = fromEnvironment(key, home, { ...env, MOORLINE_HOME: homeFolder() });
  const given = fromVariable ?? own ?? config[key];
  const source = fromVariable ? "environment" : given === undefined ? "default" : "file";
  const written = String(given ?? fallback).trim();
  const parsed = given === undefined ? fallback : parse(written);
  const text = written && CREDENTIAL_KEY.test(key) ? HIDDEN : masked(written);
  const value = typeof parsed === "number" || typeof parsed === "boolean" ? parsed : text;
  const isBad = parsed === undefined || (key === "ranking_off" && describeUnknownStages(written, key));
  const problem = isBad ? `${source === "file" ? key : variable} must be ${expected}.` : undefined;
  return { key, value, source, variable, description, problem };
}

export function listSettings(project?: string): { path: string; settings: ShownSetting[]; unknown: string[] } {
  const home = homeHere();
  return {
    path: configPath(home),
    settings: (Object.keys(SETTINGS) as SettingKey[]).map((key) => showSetting(key, project)),
    unknown: strayKeys(readConfig(home)).map(({ path }) => dottedName(path)),
  };
}

/** Writes a setting to config.toml, or removes it if `given` is undefined. */
export function changeSetting(key: SettingKey, given: string | undefined, project?: string): void {
  const home = homeHere();
  const config = new ConfigFile(configPath(home));
  if (given === undefined) config.remove(project ? ["projects", project, key] : [key]);
  else config.set(project ? ["projects", projectName(home, project), key] : [key], checked(key, given.trim()));
  if (config.text === (config.before ?? "")) return;
  mkdirSync(home, { recursive: true, mode: 0o700 });
  writeAtomically(config.path, config.before ? config.text : `${config.text.trim()}\n`);
}

function checked(key: SettingKey, given: string): string | number | boolean {
  const { parse, expected } = SETTINGS[key];
  const parsed = parse(given);
  if (parsed === undefined) throw new UsageError(`${key} must be ${expected}. Nothing was changed.`);
  if (typeof parsed === "number" || typeof parsed === "boolean") return parsed;
  try {
    return VALIDATORS[key]?.(given) ?? given;
  } catch (cause) {
    throw new UsageError(masked(messageOf(cause)), { cause });
  }
}

/** Checks that the project exists, since a mistyped name would create a table that nothing reads. */
function projectName(home: string, given: string): string {
  if (!existsSync(storePath(home))) return given;
  using store = openStore(home, "read");
  // A folder can be switched off before it has a project.
  if (!projectByName(store, given) && folderNames(process.cwd()).includes(given)) return given;
  return requireProject(store, given).name;
}

function masked(text: string): string {
  return redactSecrets(text).text.replace(IN_ADDRESS, HIDDEN);
}
