import { CLEARING_PREFIX } from "../base/runtime-variables.ts";
import { shellWord } from "../base/shell.ts";
import type { ConfigFile } from "./config/config-file.ts";
import { findOurHooks, type InstalledHook, isOurCommand } from "./hook-presence.ts";
import type { AgentName } from "./locations.ts";
import type { ServerEntry } from "./server-entry.ts";

interface HookGroup {
  matcher?: string;
  hooks: { type: "command"; command: string; timeout: number }[];
}

// Codex voids the user's trust in a hook whose definition changes, so these values must hold across releases.
const TIMEOUT_SECONDS = {
  SessionStart: 10,
  SubagentStart: 10,
  UserPromptSubmit: 10,
  PreToolUse: 10,
  Stop: 10,
  PreCompact: 10,
  SessionEnd: 3,
};
const EDITING_TOOLS: Record<AgentName, string> = { claude: "Edit|Write|MultiEdit|NotebookEdit", codex: "apply_patch" };

export const HOOK_EVENTS = Object.keys(TIMEOUT_SECONDS);

/** Our one group for each event. */
export function hookGroups(agent: AgentName, command: string): [event: string, group: HookGroup][] {
  return Object.entries(TIMEOUT_SECONDS).map(([event, timeout]) => [
    event,
    {
      ...(event === "PreToolUse" && { matcher: EDITING_TOOLS[agent] }),
      hooks: [{ type: "command", command, timeout }],
    },
  ]);
}

/** The folders go in as flags, since Codex runs hooks with the environment of some earlier terminal. */
export function hookCommand(agent: AgentName, { program, folders }: Omit<ServerEntry, "options">): string {
  const home = folders.MOORLINE_HOME ? ["--home", folders.MOORLINE_HOME] : [];
  const models = folders.MOORLINE_MODELS ? ["--models", folders.MOORLINE_MODELS] : [];
  const words = [...program, "hook", "--client", agent, ...home, ...models];
  const command = `${CLEARING_PREFIX} ${words.map(shellWord).join(" ")}`;
  // An executable under another name needs the comment to be recognised again.
  return isOurCommand(command) ? command : `${command} # moorline`;
}

/** Codex keys trust by position, so new groups go last and existing ones are updated where they are. */
export function installHooks(config: ConfigFile, agent: AgentName, command: string): void {
  for (const [event, group] of hookGroups(agent, command)) {
    const [first, ...duplicates] = findOurHooks(config.get(["hooks"])).filter((hook) => hook.event === event);
    removeHandlers(config, duplicates);
    if (first) config.set(["hooks", event, first.group, "hooks", first.index, "command"], command);
    else config.append(["hooks", event], group);
  }
}

export function removeHooks(config: ConfigFile): void {
  removeHandlers(config, findOurHooks(config.get(["hooks"])));
}

function removeHandlers(config: ConfigFile, hooks: InstalledHook[]): void {
  for (const { event, group, index } of hooks.toReversed()) {
    const path = ["hooks", event, group];
    config.remove(config.list([...path, "hooks"]).length === 1 ? path : [...path, "hooks", index]);
  }
}
