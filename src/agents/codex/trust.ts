import type { ConfigFile } from "../config/config-file.ts";
import type { InstalledHook } from "../hooks/layout.ts";

/**
 * Whether the user has trusted this hook in Codex, which silently skips untrusted ones. We never grant trust ourselves.
 */
export function isTrusted(hook: InstalledHook, hooksFile: ConfigFile, settings: ConfigFile): boolean {
  const [, , group, , index] = hook.path;
  return [hooksFile.path, hooksFile.realPath].some((path) => {
    const key = `${path}:${snakeCase(hook.event)}:${group}:${index}`;
    return settings.get(["hooks", "state", key, "trusted_hash"]) === definitionHash(hooksFile, hook);
  });
}

/** Codex hashes the definition as JSON with sorted keys and its defaults filled in. */
function definitionHash(hooksFile: ConfigFile, { event, command, path }: InstalledHook): string {
  const field = (name: string): unknown => hooksFile.get([...path, name]);
  const handler = {
    additionalContextLimit: field("additionalContextLimit"),
    async: field("async") ?? false,
    command,
    statusMessage: field("statusMessage"),
    timeout: field("timeout") ?? 600,
    type: "command",
  };
  const matcher = hooksFile.get([...path.slice(0, -2), "matcher"]);
  const definition = { event_name: snakeCase(event), hooks: [handler], matcher };
  return `sha256:${Bun.SHA256.hash(JSON.stringify(definition), "hex")}`;
}

function snakeCase(event: string): string {
  return event.replace(/(?<=.)[A-Z]/g, "_$&").toLowerCase();
}
