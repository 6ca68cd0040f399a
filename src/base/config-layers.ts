// Combines the main config file and a home's own into the config that applies in that home.
import { type Config, entriesOf, isTable, strayKeys } from "./config-keys.ts";
import { SETTINGS } from "./setting-table.ts";

/** From the laxest to the strictest. */
const MODES: unknown[] = ["trusted", "read-only", "restricted"];

/**
 * Whether a setting makes Moorline send text to a provider or a remote. A routed home never inherits such a setting.
 */
export function sendsTextAway(key: string, value: unknown): boolean {
  const isProvidersModel = key === "model" && /^[a-z][\w-]*:/.test(String(value));
  return isProvidersModel || /^(sync_remote|llm(_(answer|pages|gate|rerank|summary|uses))?)$/.test(key);
}

/** Applies each misspelt or misplaced off switch as if it had been written correctly. */
export function withStraySwitches(config: Config): Config {
  return strayKeys(config).reduce((result, { meant, project }) => {
    if (!meant) return result;
    return overlay(result, project === undefined ? meant : { projects: { [project]: meant } });
  }, config);
}

export function routedConfig(main: Config, own: Config): Config {
  const inherited = Object.entries(main).filter(([key, value]) => !sendsTextAway(key, value));
  return overlay(Object.fromEntries(inherited), own);
}

/** The upper config wins, except that it cannot switch back on what the lower one has switched off. */
function overlay(lower: Config, upper: Config): Config {
  const merged = { ...lower, ...upper };
  if (SETTINGS.disable.parse(String(lower.disable))) merged.disable = true;
  if (MODES.includes(upper.mode) && MODES.indexOf(lower.mode) > MODES.indexOf(upper.mode)) merged.mode = lower.mode;
  const projects = new Map(entriesOf(lower.projects));
  for (const [name, table] of entriesOf(upper.projects)) {
    if (isTable(table)) projects.set(name, overlay(Object(projects.get(name)), table));
  }
  return { ...merged, projects: Object.fromEntries(projects) };
}
