import { selfCommand } from "../../base/self.ts";
import { findSharedFileChanges } from "../../knowledge/shared/file-changes.ts";
import type { HookContext } from "../../search/inject/injection.ts";
import { findProject, needsSplit } from "../../store/projects/identify.ts";

/** How long a conversation's start waits for the store. It must fit the 2 seconds that a hook may take. */
const START_WAIT_MS = 1200;

/**
 * Brings the store up to date with the checkout, in the two cases where recall would be wrong without that. If the
 * remote has changed, the project may still hold another app's memory and must be split; until then only global notes
 * are recalled. And after a clone or a pull, the brief would lack the team's new notes.
 *
 * A hook never writes to the store, so it starts a command, which does both as every command does. Only a
 * conversation's start waits for it.
 */
export async function caughtUp(context: HookContext): Promise<HookContext> {
  const { store, checkout, project, settings, event } = context;
  if (!checkout) return context;
  const isStart = event.name === "start";
  const isBehind =
    (project && needsSplit(store, checkout)) ||
    (isStart && findSharedFileChanges(store, checkout.root).changed.length > 0);
  if (!isBehind) return context;
  const child = Bun.spawn([...selfCommand(), "project", "list"], {
    cwd: checkout.root,
    env: { ...process.env, MOORLINE_HOME: settings.home, MOORLINE_MODELS: settings.models },
    stdio: ["ignore", "ignore", "ignore"],
    detached: true,
  });
  if (isStart) await Promise.race([child.exited, Bun.sleep(Math.max(START_WAIT_MS, settings.prompt_budget_ms))]);
  return { ...context, project: needsSplit(store, checkout) ? undefined : findProject(store, checkout) };
}
