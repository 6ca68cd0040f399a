// Brings a conversation's stored messages in line with what today's reader makes of it.
import { parsePrompt } from "../../../agents/transcripts/client-text.ts";
import { wholeOf } from "../../../agents/transcripts/pieces.ts";
import { PRIORITY } from "../../../store/db/jobs.ts";
import type { Store } from "../../../store/db/store.ts";
import { type Draft, type Entry, type EntryRow, fromRow } from "../../../store/entries/entry.ts";
import { latestRevision } from "../../../store/entries/revisions.ts";
import { deleteEntries, insertEntries, renumberEntries, updateEntries } from "../../../store/entries/rows.ts";
import { TRACE_SPEAKER } from "../trace.ts";

/** `drafts` are the conversation's messages by id, in order. Returns the ids of the stored ones that were dropped. */
export function mendMessages(store: Store, conversation: string, drafts: Map<string, Draft>): Set<string> {
  const sql = "SELECT * FROM entries WHERE session = ? AND kind = 'message' ORDER BY seq";
  const stored = store.all<EntryRow>(sql, conversation).map(fromRow);
  // Pinning, editing or forgetting a message makes it the user's, to be left as it is.
  const untouched = stored.filter(
    (entry) => !entry.pinned && entry.state === "active" && !latestRevision(store, entry),
  );
  const split = new Set(drafts.values().map(({ source }) => wholeOf(source ?? "")));
  const dropped = untouched.filter(
    ({ id, speaker, source, text }) =>
      speaker === "user" && !drafts.has(id) && (split.has(source ?? "") || !parsePrompt(text).typed),
  );
  deleteEntries(store, dropped);

  const changes = untouched.flatMap((before) => {
    const draft = drafts.get(before.id);
    const after = draft ? mended(before, draft) : before;
    return Bun.deepEquals(before, after) ? [] : { before, after };
  });
  const current = new Map(stored.map((entry) => [entry.id, entry]));
  for (const { id } of dropped) current.delete(id);
  for (const entry of updateEntries(store, changes)) current.set(entry.id, entry);
  addInOrder(store, current, drafts);
  return new Set(dropped.map(({ id }) => id));
}

/** The text is cut from the stored one, which may hide a value that no transcript tells of any more. */
function mended(before: Entry, draft: Draft): Entry {
  const { speaker = null, tags = [], importance, project } = draft;
  const { typed, plan } = parsePrompt(before.speaker === "user" ? before.text : "");
  const text = (speaker === "plan" ? plan : typed)?.trim() || withPrintedIds(before.text, draft);
  return { ...before, text, speaker, tags, project, importance: importance ?? before.importance };
}

/** An older trace lacks the ids that its commands printed. */
function withPrintedIds(text: string, draft: Draft): string {
  const printed = draft.speaker === TRACE_SPEAKER ? (draft.text.match(/^printed .*/gm) ?? []) : [];
  return [text, ...printed.filter((line) => !text.includes(line))].join("\n");
}

/** The order of `seq` is the conversation's, so whatever follows a new message gets a new `seq` too. */
function addInOrder(store: Store, stored: Map<string, Entry>, drafts: Map<string, Draft>): void {
  const following = Map.groupBy(newAfterStored(stored, drafts), ({ after }) => after);
  let isShifted = false;
  const add = (after: string | undefined): void => {
    const added = following.get(after)?.map(({ draft }) => draft) ?? [];
    insertEntries(store, added, PRIORITY.bulk);
    isShifted ||= added.length > 0;
  };
  add(undefined);
  let run: Entry[] = [];
  for (const entry of stored.values()) {
    if (isShifted) run.push(entry);
    if (!following.has(entry.id)) continue;
    renumberEntries(store, run);
    run = [];
    add(entry.id);
  }
  renumberEntries(store, run);
}

/** Each new message, with the id of the stored one that it comes after. */
function* newAfterStored(
  stored: Map<string, Entry>,
  drafts: Map<string, Draft>,
): Generator<{ after: string | undefined; draft: Draft }> {
  let latest: Entry | undefined;
  for (const [id, draft] of drafts) {
    const entry = stored.get(id);
    if (!entry) yield { after: latest?.id, draft };
    // An older trace may have begun with an earlier call.
    else if (entry.seq > (latest?.seq ?? 0)) latest = entry;
  }
}
