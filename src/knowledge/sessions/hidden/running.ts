import { locateTranscript } from "../../../agents/history.ts";
import type { Settings } from "../../../base/settings.ts";
import type { Store } from "../../../store/db/store.ts";
import { Workspace } from "../../../store/projects/workspace.ts";
import { type ConversationRow, isRunning } from "../conversations.ts";
import { spooled } from "../spool.ts";
import { ACTIVE_MINUTES, type HiddenValue } from "./values.ts";

/**
 * The hidden values of the conversations that a call may come from: the one `named`, and those running in its project.
 * `named` alone is not enough: an agent may give the id only when it starts the server, and `/clear` then changes it.
 */
export async function hiddenInRunning(
  store: Store,
  settings: Settings,
  { cwd, named }: { cwd: string; named?: string },
): Promise<Iterable<HiddenValue>> {
  // A conversation's first prompt may not have reached the store yet.
  if (spooled(settings.home).length > 0) (await import("../absorb.ts")).absorbSpool(store, settings);
  // The caller's own project counts, whichever one it writes to.
  const project = new Workspace(store, cwd).project()?.seq;
  // A paused conversation is not marked as open, but is included because its agent can still save notes.
  const sql = `SELECT * FROM conversations
               WHERE (is_open OR id IN (SELECT target FROM exclusions WHERE reason = 'off' AND until IS NULL))
               AND (project = ? OR id = ?)`;
  const running = store.all<ConversationRow>(sql, project ?? null, named ?? null).flatMap((row) => {
    const path =
      row.path && isRunning({ ...row, is_open: 1 }, ACTIVE_MINUTES) && locateTranscript(row.client, row.path);
    return path ? { client: row.client, path, conversation: row.id } : [];
  });
  if (running.length === 0) return [];
  const { relatedConversations, relatedTranscripts, valuesOfTranscripts } = await import("./related.ts");
  const values: HiddenValue[][] = [];
  for (const own of running) {
    const related = relatedTranscripts(store, relatedConversations(store, [own.conversation]), own);
    values.push([...(await valuesOfTranscripts(store, [...related, own], () => {}))]);
  }
  return values.flat();
}
