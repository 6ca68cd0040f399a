import { existsSync } from "node:fs";
import { locateTranscript } from "../../agents/history.ts";
import type { HookEvent } from "../../agents/hooks/events.ts";
import { type Environment, loadSettings, type Settings } from "../../base/settings.ts";
import { type Beginning, folderFor, markedBeginning, statedBeginning } from "../../knowledge/sessions/beginning.ts";
import { disablingTable, noteTableUsed } from "../../knowledge/sessions/disabled-projects.ts";
import { addMarks, readMarks } from "../../knowledge/sessions/marks.ts";
import { peekIfReady, storePath } from "../../store/db/store.ts";
import { homeAt } from "../../store/projects/homes.ts";
import type { HookRunner } from "./handle.ts";

/** The folder and home in which the event's conversation began. For a subagent, those of its parent. */
export async function beginningOf(event: HookEvent, main: Settings): Promise<Beginning> {
  const marked = markedBeginning(main, event.parent ?? event.conversation);
  if (marked) return marked;
  // The transcript's folder goes first: a conversation can be resumed in any folder, and may be older than its route.
  const { client, namedTranscript } = event;
  const path = namedTranscript && locateTranscript(client, namedTranscript);
  const stated = path ? await statedBeginning(client, path) : undefined;
  const folder = stated?.cwd ?? event.cwd;
  return { folder, home: homeAt(main, folder) };
}

/** The event as the conversation's own home sees it, and that home's settings, with `disable` set if its project's is. */
export async function routeEvent(
  event: HookEvent,
  beginning: Beginning,
  env: Environment,
  attempt: HookRunner["attempt"],
): Promise<{ event: HookEvent; settings: Settings }> {
  const settings = loadSettings(env, beginning.home);
  const { home } = settings;
  if (!event.parent && !readMarks(home, event.conversation).beganIn) {
    await attempt(() => addMarks(home, event.conversation, { beganIn: beginning.folder }));
  }
  const cwd = folderFor(settings, beginning, event.cwd);
  const hasStore = settings.disabledProjects.length > 0 && existsSync(storePath(home));
  // If the store does not open, folder names are still matched, and the worker checks the project before it records.
  using store = hasStore ? await attempt(() => peekIfReady(home)) : undefined;
  const table = disablingTable(settings, store, beginning.folder) ?? disablingTable(settings, store, cwd);
  if (table !== undefined) await attempt(() => noteTableUsed(home, table));
  return { event: { ...event, cwd }, settings: { ...settings, disable: settings.disable || table !== undefined } };
}
