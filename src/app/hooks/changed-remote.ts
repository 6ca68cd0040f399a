import { selfCommand } from "../../base/self.ts";
import { findProject, needsSplit } from "../../store/projects/identify.ts";
import type { HookContext } from "./injection.ts";

/** Within the 2 seconds that a hook may take. */
const START_WAIT_MS = 1200;

/**
 * Keeps another app's memory from a checkout whose remote has just changed. A hook never writes, so it has a command
 * part the two. A conversation's start waits for that. Until it is done, only global notes are recalled.
 */
export async function afterParting(context: HookContext): Promise<HookContext> {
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
