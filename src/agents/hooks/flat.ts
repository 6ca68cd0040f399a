// The layout without groups: `{ version: 1, hooks: { EVENT: [{ command, timeout, matcher }] } }`.
import { isRecord } from "../../base/records.ts";
import { valueAt } from "../config/dialect.ts";
import { type HookLayout, type InstalledHook, isOurCommand } from "./layout.ts";

/** `definitions` has the fields of each handler other than `command`, by the agent's event names. */
export function flatHooks(definitions: Record<string, object>): HookLayout {
  return {
    events: Object.keys(definitions),
    find,

    install(config, command) {
      if (config.get(["hooks"]) === undefined) config.supply(["version"], 1);
      for (const [event, fields] of Object.entries(definitions)) {
        const [first, ...duplicates] = find(config.get([])).filter((hook) => hook.event === event);
        for (const { path } of duplicates.toReversed()) config.remove(path);
        if (first) config.set([...first.path, "command"], command);
        else config.append(["hooks", event], { ...fields, command });
      }
    },

    remove(config) {
      for (const { path } of find(config.get([])).toReversed()) config.remove(path);
      if (config.get(["hooks"]) === undefined) config.withdraw(["version"]);
    },
  };
}

function find(config: unknown): InstalledHook[] {
  const hooks = valueAt(config, ["hooks"]);
  return Object.entries(isRecord(hooks) ? hooks : {}).flatMap(([event, handlers]) =>
    (Array.isArray(handlers) ? handlers : []).flatMap((handler, index) => {
      const command = valueAt(handler, ["command"]);
      const path = ["hooks", event, index];
      return typeof command === "string" && isOurCommand(command) ? [{ event, command, path }] : [];
    }),
  );
}
