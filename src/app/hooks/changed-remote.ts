import { selfCommand } from "../../base/self.ts";
import type { HookContext } from "../../search/inject/injection.ts";
import { findProject, needsSplit } from "../../store/projects/identify.ts";

/** How long a conversation's start waits for the split. It must fit the 2 seconds that a hook may take. */
const START_WAIT_MS = 1200;

/**
 * If the checkout's remote has changed, its project may still hold another app's memory and must be split. A hook never
 * writes to the store, so it starts a command that does the split as a side effect. Only a conversation's start waits
 * for that. Until the split is done, only global notes are recalled.
 */
export async function afterProjectSplit(context: HookContext): Promise<HookContext> {
  const { store, checkout, project, settings, event } = context;
  if (!checkout || !project || !needsSplit(store, checkout)) return context;
  const child = Bun.spawn([...selfCommand(), "project", "list"], {
    cwd: checkout.root,
    env: { ...process.env, MOORLINE_HOME: settings.home },
    stdio: ["ignore", "ignore", "ignore"],
    detached: true,
  });
  if (event.name === "start") await Promise.race([child.exited, Bun.sleep(START_WAIT_MS)]);
  return { ...context, project: needsSplit(store, checkout) ? undefined : findProject(store, checkout) };
}
