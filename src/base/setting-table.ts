import { CODE_SETTINGS } from "./settings-by-subject/code.ts";
import { CORE_SETTINGS } from "./settings-by-subject/core.ts";
import { EXCHANGE_SETTINGS } from "./settings-by-subject/exchange.ts";
import { GRAPH_SETTINGS } from "./settings-by-subject/graph.ts";
import { HOOKS_SETTINGS } from "./settings-by-subject/hooks.ts";
import { RECALL_SETTINGS } from "./settings-by-subject/recall.ts";

/** Each key is read from `config.toml` and overridden by `MOORLINE_<KEY>`. */
export const SETTINGS = {
  ...CORE_SETTINGS,
  ...HOOKS_SETTINGS,
  ...RECALL_SETTINGS,
  ...CODE_SETTINGS,
  ...GRAPH_SETTINGS,
  ...EXCHANGE_SETTINGS,
};

export type SettingKey = keyof typeof SETTINGS;
export type SettingValues = { [Key in SettingKey]: (typeof SETTINGS)[Key]["fallback"] };
