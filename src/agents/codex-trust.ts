import type { ConfigFile } from "./config/config-file.ts";
import { valueAt } from "./config/dialect.ts";
import { destinationOf } from "./files.ts";
import { findOurHooks, type InstalledHook } from "./hook-presence.ts";

export const HOW_TO_TRUST = "Start codex and trust them when it asks, or with /hooks.";

/** The events whose hook Codex will skip without a word. Granting trust is for the user alone, in Codex. */
export function untrustedEvents(hooksFile: ConfigFile, codexConfig: ConfigFile): string[] {
  const isTrusted = (hook: InstalledHook): boolean =>
    [hooksFile.path, destinationOf(hooksFile.path)].some((path) => {
      const key = `${path}:${snakeCase(hook.event)}:${hook.group}:${hook.index}`;
      const state = codexConfig.get(["hooks", "state", key]);
      return valueAt(state, ["trusted_hash"]) === definitionHash(hooksFile, hook);
    });
  return findOurHooks(hooksFile.get(["hooks"]))
    .filter((hook) => !isTrusted(hook))
    .map((hook) => hook.event);
}

/** Codex hashes the definition as JSON with sorted keys and its defaults filled in. */
function definitionHash(hooksFile: ConfigFile, { event, group, index, command }: InstalledHook): string {
  const members = hooksFile.get(["hooks", event, group]);
  const field = (name: string): unknown => valueAt(members, ["hooks", index, name]);
  const handler = {
    additionalContextLimit: field("additionalContextLimit"),
    async: field("async") ?? false,
    command,
    statusMessage: field("statusMessage"),
    timeout: field("timeout") ?? 600,
    type: "command",
  };
  const definition = { event_name: snakeCase(event), hooks: [handler], matcher: valueAt(members, ["matcher"]) };
  return `sha256:${Bun.SHA256.hash(JSON.stringify(definition), "hex")}`;
}

function snakeCase(event: string): string {
  return event.replace(/(?<=.)[A-Z]/g, "_$&").toLowerCase();
}
