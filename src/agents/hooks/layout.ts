import type { ConfigFile } from "../config/config-file.ts";
import type { KeyPath } from "../config/dialect.ts";

/** One of our handlers in an agent's file. */
export interface InstalledHook {
  /** The agent's name for the event. */
  event: string;
  command: string;
  /** Where the handler is in the file. */
  path: KeyPath;
}

/** How an agent's config file lists hooks. */
export interface HookLayout {
  /** The events that we register for, by the agent's names. */
  events: string[];
  /** `config` is the file's parsed content, whatever shape the user left it in. */
  find(config: unknown): InstalledHook[];
  install(config: ConfigFile, command: string): void;
  remove(config: ConfigFile): void;
}

export function isOurCommand(command: string): boolean {
  return / hook --client \w/.test(command) && /moorline[^/]* hook --client | # moorline$/.test(command);
}
