import { UsageError } from "../../base/errors.ts";
import { conflictsOnSave } from "../../knowledge/graph/conflicts.ts";
import { originalOf } from "../../knowledge/shared/own-notes.ts";
import { editEntry } from "../../store/entries/edit.ts";
import { type Content, contentOf, type Entry } from "../../store/entries/entry.ts";
import { entryBySeq, requireEntry } from "../../store/entries/lookup.ts";
import { refuseReworded } from "../../store/entries/rebase.ts";
import { revisionOf } from "../../store/entries/revisions.ts";
import { copyHere, rewriteCopy, saveArchived, sharingTree } from "../../transfer/share/share.ts";
import { isCommitted, refuseLosingText } from "../../transfer/share/uncommitted.ts";
import { anchorWording } from "../claims/anchor-wording.ts";
import { confirmEntry } from "../claims/confirm.ts";
import { conflictsSeenBy } from "../conflict-view.ts";
import type { Context } from "../operation.ts";
import type { Revised, RevisionRequest } from "./revision-request.ts";

/** Revises a shared note by writing its file. Its pin is the user's own, and stays out of the file. */
export async function reviseShared(given: Entry, request: RevisionRequest, context: Context): Promise<Revised> {
  const { store, author, workspace } = context;
  const { revision, files, confirm } = request;
  const { pinned, ...fields } = request.change;
  if (fields.kind === "diary") throw new UsageError("A shared note cannot be a diary entry. Choose another kind.");
  const asked = Object.entries(fields).filter(([, value]) => value !== undefined);
  const before = asked.length > 0 || files?.length || confirm ? copyHere(context, given) : given;
  if (revision) refuseReworded(store, before, revision);

  const change: Partial<Content> = Object.fromEntries(asked);
  const isReworded = change.text !== undefined && change.text !== before.text;
  const confirmed = confirm && !isReworded ? await confirmEntry(before, { files }, context) : undefined;
  const claimed =
    !confirmed && (isReworded || files?.length)
      ? await anchorWording({ text: change.text ?? before.text, files, before }, workspace.checkout(), context)
      : undefined;
  const isEdited = claimed !== undefined || !Bun.deepEquals(contentOf(before), contentOf({ ...before, ...change }));
  const isOnlyHere = isReworded && isOnlyInFile(before, context);
  const copy = isEdited ? await rewriteCopy(context, before, claimed?.anchor, change) : before;

  return store.write(() => {
    // The user's private original follows, which keeps the history, and marks the new words as theirs too.
    const original = isEdited ? entryBySeq(store, originalOf(store, copy) ?? 0) : undefined;
    if (original && original.hash === before.hash) {
      const edit = { change: { ...change, state: original.state }, action: "revise", author };
      const { entry } = editEntry(store, original, edit);
      claimed?.writeFor(entry);
    }
    const isRepinned =
      pinned !== undefined && editEntry(store, copy, { change: { pinned }, action: "pin", author }).changed;
    const entry = requireEntry(store, copy.id);
    return {
      id: entry.id,
      revision: revisionOf(store, entry),
      changed: isEdited || isRepinned,
      confirmed: Boolean(confirmed),
      merged: false,
      conflicts: isReworded ? conflictsSeenBy(entry, conflictsOnSave(store, entry)) : [],
      ...((isEdited || confirmed) && { path: entry.source ?? "" }),
      ...(isOnlyHere && { archived: saveArchived(context, before).id }),
      ...(confirmed ?? claimed?.report ?? { claims: [], warnings: [] }),
    };
  });
}

/** Whether neither git nor a private original has the note's text. It throws if the store could not keep all of it. */
function isOnlyInFile(copy: Entry, context: Context): boolean {
  const { store, root } = sharingTree(context);
  refuseLosingText(root, copy);
  return entryBySeq(store, originalOf(store, copy) ?? 0)?.hash !== copy.hash && !isCommitted(root, copy);
}
