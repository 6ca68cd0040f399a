// Finds the keys of config.toml that nothing reads. Hooks import this file, so it stays light.
import { isFullPath } from "./paths.ts";
import { SETTINGS, type SettingKey } from "./setting-table.ts";
import { editDistance, nearestName } from "./spelling.ts";
import { clip, oneLine } from "./text.ts";

export type Config = Record<string, unknown>;

/** What a `[projects.NAME]` table can set. */
export const PER_PROJECT: SettingKey[] = ["disable", "recency_days", "recency_weight", "ranking_off"];

const TABLES = ["projects", "providers", "homes", "approvals"];
const KEYS_OF_NAMED_TABLES: Record<string, string[]> = {
  projects: PER_PROJECT,
  providers: ["type", "url", "command", "key_env"],
};
const MAX_KEY_CHARS = 80;

/** A key that is misspelt, or stands in the wrong table. */
export interface StrayKey {
  path: string[];
  value: unknown;
  /** The off switch that the key was probably meant as. It is obeyed, since recording by mistake cannot be undone. */
  meant?: { disable: true } | { mode: "read-only" | "restricted" };
  /** Set when `meant` holds for one project alone. */
  project?: string;
}

export function isTable(value: unknown): value is Config {
  return Object.prototype.toString.call(value) === "[object Object]";
}

export function entriesOf(table: unknown): [string, unknown][] {
  return isTable(table) ? Object.entries(table) : [];
}

/** Whether a line under `[homes]` is a route. It may instead be a setting that was appended to the file. */
export function isRouteLine(key: string, value: unknown): boolean {
  return /[~/]/.test(key) || (typeof value === "string" && !Object.hasOwn(SETTINGS, key));
}

export function strayKeys(config: Config): StrayKey[] {
  return Object.entries(config).flatMap(([key, value]) => {
    if (Object.hasOwn(SETTINGS, key)) return [];
    if (!TABLES.includes(key) || !isTable(value)) return leavesOf([key], value);
    return Object.entries(value).flatMap(([name, member]) => straysInTable(key, name, member));
  });
}

function straysInTable(table: string, name: string, member: unknown): StrayKey[] {
  if (table === "homes" && isRouteLine(name, member)) return [];
  if (table === "approvals" && isFullPath(name) && Array.isArray(member)) return [];
  const known = KEYS_OF_NAMED_TABLES[table];
  if (!known || !isTable(member)) return leavesOf([table, name], member);
  return Object.entries(member).flatMap(([key, value]) =>
    known.includes(key) ? [] : leavesOf([table, name, key], value),
  );
}

function leavesOf(path: string[], value: unknown): StrayKey[] {
  const members = [value].flat().flatMap(entriesOf);
  if (members.length > 0) return members.flatMap(([key, member]) => leavesOf([...path, key], member));
  const meant = offSwitchMeantBy(path.at(-1) ?? "", value);
  const isForProject = meant && "disable" in meant && path[0] === "projects" && path.length === 3;
  return [{ path, value, meant, project: isForProject ? path[1] : undefined }];
}

function offSwitchMeantBy(key: string, value: unknown): StrayKey["meant"] {
  if (value === "read-only" || value === "restricted") return { mode: value };
  const word = key.toLowerCase().slice(0, MAX_KEY_CHARS);
  const isNo = SETTINGS.disable.parse(String(value)) === false;
  if (/^(enabled?|hooks|record(ing)?|capture)$/.test(word)) return isNo ? { disable: true } : undefined;
  if (isNo) return undefined;
  if (/^read.?only$/.test(word)) return { mode: "read-only" };
  const meansOff = /^(moorline_)?(disab|off$|paused?$)/.test(word) || editDistance(word, "disable") <= 2;
  return meansOff ? { disable: true } : undefined;
}

/** A key's path as TOML would write it, such as `projects."my.app".disable`. */
export function dottedName(path: string[]): string {
  const shown = path.map((key) => clip(oneLine(key), MAX_KEY_CHARS));
  return shown.map((key) => (/^[\w-]+$/.test(key) ? key : JSON.stringify(key))).join(".");
}

/** Says what is wrong with the key, how to fix it, and what Moorline does until then. */
export function describeStrayKey({ path, meant, project }: StrayKey): string {
  const problem = `${dottedName(path)} ${adviceFor(path)}`;
  if (!meant) return problem;
  const effect = "mode" in meant ? `the mode is ${meant.mode}` : `hooks are off ${project ? "there" : "everywhere"}`;
  return `${problem} Until that is mended, ${effect}.`;
}

function adviceFor(path: string[]): string {
  const [table = ""] = path;
  const key = path.at(-1) ?? "";
  const suggestion = (given: string, names: string[]): string | undefined =>
    nearestName(given.slice(0, MAX_KEY_CHARS), names);
  const settings = Object.keys(SETTINGS);
  if (path.length === 1 && TABLES.includes(key)) return `must be a table. Start it with a line [${key}].`;
  if (path.length === 1) return `is not a setting. Did you mean ${suggestion(key, [...settings, ...TABLES])}?`;
  if (table === "projects" && path.length > 3) {
    return `is nested too deeply. Put a name with a dot in quotes: [${dottedName([table, path.slice(1, -1).join(".")])}].`;
  }
  const move = "above the first [table]";
  if (!TABLES.includes(table)) {
    const orMove = Object.hasOwn(SETTINGS, key) ? ` A setting for every project goes ${move}.` : "";
    return `is in a table that nothing reads. Did you mean [${suggestion(table, TABLES)}]?${orMove}`;
  }
  if (Object.hasOwn(SETTINGS, key)) return `is in the wrong table. Move ${key} ${move}.`;
  if (table === "approvals" && /[~/]/.test(key)) return "must be a folder's full path, with a list of commands.";
  const here = (path.length === 3 && KEYS_OF_NAMED_TABLES[table]) || [];
  const nearest = suggestion(key, [...here, ...settings]) ?? "";
  return `is not a setting. Did you mean ${nearest}${here.includes(nearest) ? "" : `, ${move}`}?`;
}
