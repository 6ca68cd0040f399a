// The `hook` command imports this file, so it stays free of dependencies.
import { existsSync, readFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import type { Environment } from "../../base/settings.ts";
import { type Checkout, locateCheckout } from "../../store/projects/checkout.ts";
import type { Agent, BorrowedHooks, HookSetup } from "../profile.ts";
import { agentNamed } from "../registry.ts";

/**
 * Whether the same event also reaches another hook of ours, which goes first. The agent that sent it, `caller`, runs
 * its own hooks and those that it borrows; they rank in that order, and a marketplace plugin's come last. `named` is
 * the agent for which this hook was installed.
 */
export async function yieldsToOtherHook(
  { caller, named, isPlugin }: { caller: Agent; named: Agent; isPlugin: boolean },
  cwd: string,
  env: Environment = process.env,
): Promise<boolean> {
  const sources: BorrowedHooks["from"] = [{ name: caller.name }, ...(caller.borrowedHooks?.from ?? [])];
  const ahead = isPlugin ? sources.length : sources.findIndex(({ name }) => name === named.name);
  for (const { name, projectOnly } of sources.slice(0, ahead)) {
    const agent = agentNamed(name);
    if (agent && (await hooksInstalledBySetup(agent, cwd, env, projectOnly))) return true;
  }
  return false;
}

/** Whether the hooks that `setup` installed for an agent apply in `cwd`. */
export async function hooksInstalledBySetup(
  agent: Agent,
  cwd: string,
  env: Environment,
  projectOnly = false,
): Promise<boolean> {
  const hooks = (await agent.loadSetup?.())?.hooks;
  if (!hooks) return false;
  if (!projectOnly && holdsOurHooks(hooks, hooks.userFile(env))) return true;
  if (!existsSync(cwd)) return false;
  const checkout = locateCheckout(cwd);
  if (hooks.readsProjectFile?.(checkout.root) === false) return false;
  return holdsOurHooks(hooks, hooks.projectFile(mainCheckout(checkout)));
}

/** Where agents look for a project's hooks, even when started in a linked worktree. */
export function mainCheckout({ root, git }: Checkout): string {
  return git && basename(git.commonDir) === ".git" ? dirname(git.commonDir) : root;
}

function holdsOurHooks({ layout }: HookSetup, path: string): boolean {
  try {
    const text = readFileSync(path, "utf8");
    return !layout || layout.find(Bun.JSONC.parse(text)).length > 0;
  } catch {
    // The client cannot run hooks from a file that is missing or broken either.
    return false;
  }
}
