// The layout that several agents have in common: `hooks.EVENT = [{ matcher, hooks: [{ type, command, timeout }] }]`.

import { isRecord } from "../../base/records.ts";
import type { ConfigFile } from "../config/config-file.ts";
import { valueAt } from "../config/dialect.ts";
import { type HookLayout, type InstalledHook, isOurCommand } from "./layout.ts";

/** `definitions` is keyed by the agent's event names. A timeout is in the agent's own unit. */
export function groupedHooks(definitions: Record<string, { timeout: number; matcher?: string }>): HookLayout {
  return {
    events: Object.keys(definitions),
    find,
    remove: (config) => removeHandlers(config, find(config.get([]))),

    // An agent may key trust by position, so new groups go last and existing ones are updated where they are.
    install(config, command) {
      for (const [event, { timeout, matcher }] of Object.entries(definitions)) {
        const [first, ...duplicates] = find(config.get([])).filter((hook) => hook.event === event);
        const hooks = [{ type: "command", command, timeout }];
        removeHandlers(config, duplicates);
        if (first) config.set([...first.path, "command"], command);
        else config.append(["hooks", event], matcher ? { matcher, hooks } : { hooks });
      }
    },
  };
}

function find(config: unknown): InstalledHook[] {
  const hooks = valueAt(config, ["hooks"]);
  return Object.entries(isRecord(hooks) ? hooks : {}).flatMap(([event, groups]) =>
    listOf(groups).flatMap((members, group) =>
      listOf(valueAt(members, ["hooks"])).flatMap((handler, index) => {
        const command = valueAt(handler, ["command"]);
        const path = ["hooks", event, group, "hooks", index];
        return typeof command === "string" && isOurCommand(command) ? [{ event, command, path }] : [];
      }),
    ),
  );
}

function removeHandlers(config: ConfigFile, hooks: InstalledHook[]): void {
  for (const { path } of hooks.toReversed()) {
    const isAloneInGroup = config.list(path.slice(0, -1)).length === 1;
    config.remove(isAloneInGroup ? path.slice(0, -2) : path);
  }
}

function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}
