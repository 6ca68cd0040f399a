import type { HookEvent } from "../../agents/hooks/events.ts";
import type { Settings } from "../../base/settings.ts";
import { addMarks, readMarks } from "../../knowledge/sessions/marks.ts";
import { deletedError } from "../../store/db/files.ts";
import { storePath } from "../../store/db/store.ts";

/** Asks the agent, once per conversation, to tell the user that the store was deleted, since a hook cannot. */
export function noticeOfDeletion({ name, conversation, parent }: HookEvent, { home }: Settings): string {
  if (parent || (name !== "start" && name !== "prompt")) return "";
  if (readMarks(home, conversation).knowsOfDeletion) return "";
  addMarks(home, conversation, { knowsOfDeletion: true });
  const { message } = deletedError(storePath(home));
  return `Moorline: nothing can be recalled or saved. Tell the user this, and leave the choice to them: ${message}`;
}
