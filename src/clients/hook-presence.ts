// The `hook` command imports this file, so it stays free of dependencies.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Environment } from "../base/settings.ts";
import { isTable, valueAt } from "./config/dialect.ts";
import { type AgentName, projectHooksFile, userHooksFile } from "./locations.ts";

/** One of our handlers, and its place under `hooks` in a client's file. */
export interface InstalledHook {
  event: string;
  group: number;
  index: number;
  command: string;
}

/** `hooks` is the value of that key in a client's file, whatever shape the user left it in. */
export function findOurHooks(hooks: unknown): InstalledHook[] {
  return Object.entries(isTable(hooks) ? hooks : {}).flatMap(([event, groups]) =>
    listOf(groups).flatMap((members, group) =>
      listOf(valueAt(members, ["hooks"])).flatMap((handler, index) => {
        const command = valueAt(handler, ["command"]);
        return typeof command === "string" && isOurCommand(command) ? [{ event, group, index, command }] : [];
      }),
    ),
  );
}

export function isOurCommand(command: string): boolean {
  return / hook --client (claude|codex)\b/.test(command) && /moorline[^/]* hook --client | # moorline$/.test(command);
}

/** The plugin's hooks stand down when this is true, so that no event is handled twice. Never throws. */
export function hooksInstalledBySetup(agent: AgentName, cwd: string, env: Environment = process.env): boolean {
  return holdsOurHooks(userHooksFile(agent, env)) || holdsOurHooks(projectHooksFile(agent, workTreeRoot(cwd)));
}

/** The nearest folder that holds `.git`, or `cwd` itself outside a repository. */
export function workTreeRoot(cwd: string): string {
  for (let folder = cwd; folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, ".git"))) return folder;
  }
  return cwd;
}

function holdsOurHooks(path: string): boolean {
  try {
    return findOurHooks(valueAt(Bun.JSONC.parse(readFileSync(path, "utf8")), ["hooks"])).length > 0;
  } catch {
    // The client cannot run hooks from a file that is missing or broken either.
    return false;
  }
}

function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}
