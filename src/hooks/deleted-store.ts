import type { Settings } from "../base/settings.ts";
import type { HookEvent } from "../clients/hook-wire.ts";
import { addMarks, readMarks } from "../sessions/marks.ts";
import { deletedError } from "../store/files.ts";
import { storePath } from "../store/store.ts";

/** A hook cannot speak to the user, so it asks the agent to, once in each conversation. */
export function noticeOfDeletion({ name, conversation, parent }: HookEvent, { home }: Settings): string {
  if (parent || (name !== "SessionStart" && name !== "UserPromptSubmit")) return "";
  if (readMarks(home, conversation).knowsOfDeletion) return "";
  addMarks(home, conversation, { knowsOfDeletion: true });
  const { message } = deletedError(storePath(home));
  return `Moorline: nothing can be recalled or saved. Tell the user this, and leave the choice to them: ${message}`;
}
