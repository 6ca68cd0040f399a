// The `hook` command imports this file, so it stays free of dependencies.
import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Environment } from "../base/settings.ts";
import { type Checkout, locateCheckout } from "../store/projects/checkout.ts";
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

/** The plugin's hooks stand down when this is true, so that no event is handled twice. */
export function hooksInstalledBySetup(agent: AgentName, cwd: string, env: Environment = process.env): boolean {
  if (holdsOurHooks(userHooksFile(agent, env))) return true;
  if (!existsSync(cwd)) return false;
  const checkout = locateCheckout(cwd);
  // Codex turns to the main checkout's hooks only from a worktree that has a .codex folder too.
  if (agent === "codex" && !existsSync(join(checkout.root, ".codex"))) return false;
  return holdsOurHooks(projectHooksFile(agent, mainCheckout(checkout)));
}

/** Where both agents look for a project's hooks, even when started in a linked worktree. */
export function mainCheckout({ root, git }: Checkout): string {
  return git && basename(git.commonDir) === ".git" ? dirname(git.commonDir) : root;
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
