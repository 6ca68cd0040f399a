import { CLEARING_PREFIX } from "../../base/runtime-variables.ts";
import type { Environment } from "../../base/settings.ts";
import { shellWord } from "../../base/shell.ts";
import type { ConfigFile } from "../config/config-file.ts";
import { isOurCommand } from "../hooks/layout.ts";
import type { HookSetup } from "../profile.ts";
import type { Receipt } from "./receipt.ts";
import type { ServerEntry } from "./server-entry.ts";

/**
 * The shell command for a hook. Folders are passed as flags, since an agent may run hooks with an outdated environment.
 */
export function hookCommand(client: string, { program, folders }: Omit<ServerEntry, "options">): string {
  const home = folders.MOORLINE_HOME ? ["--home", folders.MOORLINE_HOME] : [];
  const models = folders.MOORLINE_MODELS ? ["--models", folders.MOORLINE_MODELS] : [];
  const words = [...program, "hook", "--client", client, ...home, ...models];
  const command = `${CLEARING_PREFIX} ${words.map(shellWord).join(" ")}`;
  // If the executable has another name, this shell comment is how `isOurCommand` recognises the hook later.
  return isOurCommand(command) ? command : `${command} # moorline`;
}

/** The config files that hold our hooks, for the scope that the receipt records. */
export function hookFiles(hooks: HookSetup, { hookScope, hookProjects }: Receipt, env: Environment): string[] {
  return hookScope === "user" ? [hooks.userFile(env)] : hookProjects.map((project) => hooks.projectFile(project));
}

/** The events whose hook the agent skips until the user trusts it. */
export function untrustedEvents({ layout, trust }: HookSetup, file: ConfigFile, settings?: ConfigFile): string[] {
  if (!trust || !settings) return [];
  return layout.find(file.get([])).flatMap((hook) => (trust.isTrusted(hook, file, settings) ? [] : hook.event));
}
