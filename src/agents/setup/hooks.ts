import { CLEARING_PREFIX } from "../../base/runtime-variables.ts";
import type { Environment } from "../../base/settings.ts";
import { shellWord } from "../../base/shell.ts";
import type { ConfigFile } from "../config/config-file.ts";
import { isOurCommand } from "../hooks/layout.ts";
import type { HookSetup } from "../profile.ts";
import type { Receipt } from "./receipt.ts";
import type { ServerEntry } from "./server-entry.ts";

/** The words that start a hook. Folders are flags, since an agent may run hooks with an outdated environment. */
export function hookWords(client: string, { program, folders }: Omit<ServerEntry, "options">): string[] {
  const home = folders.MOORLINE_HOME ? ["--home", folders.MOORLINE_HOME] : [];
  const models = folders.MOORLINE_MODELS ? ["--models", folders.MOORLINE_MODELS] : [];
  return [...program, "hook", "--client", client, ...home, ...models];
}

export function hookCommand({ trust }: HookSetup, words: string[]): string {
  // Some agents refuse a tool whose hook fails, as it does once the executable is gone, and they run other agents' hooks
  // too. An agent that asks for trust does neither, and would ask again for a changed command.
  const command = `${CLEARING_PREFIX} ${words.map(shellWord).join(" ")}${trust ? "" : " || true"}`;
  // If the executable has another name, this shell comment is how `isOurCommand` recognises the hook later.
  return isOurCommand(command) ? command : `${command} # moorline`;
}

/** The files that hold our hooks, for the scope that the receipt records. */
export function hookFiles(hooks: HookSetup, { hookScope, hookProjects }: Receipt, env: Environment): string[] {
  return hookScope === "user" ? [hooks.userFile(env)] : hookProjects.map((project) => hooks.projectFile(project));
}

/** The events whose hook the agent skips until the user trusts it. */
export function untrustedEvents({ layout, trust }: HookSetup, file: ConfigFile, settings?: ConfigFile): string[] {
  if (!layout || !trust || !settings) return [];
  return layout.find(file.get([])).flatMap((hook) => (trust.isTrusted(hook, file, settings) ? [] : hook.event));
}
