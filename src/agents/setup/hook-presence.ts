// The `hook` command imports this file, so it stays free of dependencies.
import { existsSync, readFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import type { Environment } from "../../base/settings.ts";
import { type Checkout, locateCheckout } from "../../store/projects/checkout.ts";
import type { HookLayout } from "../hooks/layout.ts";
import type { Agent } from "../profile.ts";

/** Whether `setup`'s hooks apply in `cwd`. If so, the plugin's hooks do nothing, so no event is handled twice. */
export async function hooksInstalledBySetup(
  agent: Agent,
  cwd: string,
  env: Environment = process.env,
): Promise<boolean> {
  const hooks = (await agent.loadSetup?.())?.hooks;
  if (!hooks) return false;
  if (holdsOurHooks(hooks.layout, hooks.userFile(env))) return true;
  if (!existsSync(cwd)) return false;
  const checkout = locateCheckout(cwd);
  if (hooks.readsProjectFile?.(checkout.root) === false) return false;
  return holdsOurHooks(hooks.layout, hooks.projectFile(mainCheckout(checkout)));
}

/** Where agents look for a project's hooks, even when started in a linked worktree. */
export function mainCheckout({ root, git }: Checkout): string {
  return git && basename(git.commonDir) === ".git" ? dirname(git.commonDir) : root;
}

function holdsOurHooks(layout: HookLayout, path: string): boolean {
  try {
    return layout.find(Bun.JSONC.parse(readFileSync(path, "utf8"))).length > 0;
  } catch {
    // The client cannot run hooks from a file that is missing or broken either.
    return false;
  }
}
