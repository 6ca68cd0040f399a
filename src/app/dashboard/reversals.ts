// How to undo each operation for which the server offers Undo.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { destinationOf, writeAtomically } from "../../agents/files.ts";
import { UserError } from "../../base/errors.ts";
import { shortId } from "../../base/ids.ts";
import { requireProposal } from "../../extras/assist/proposals.ts";
import { proposalReopener, reopenFinding } from "../../extras/assist/reopen.ts";
import { anchorOf, writeAnchor } from "../../knowledge/claims/anchors.ts";
import { conflictsOnSave } from "../../knowledge/graph/conflicts.ts";
import { otherEnd } from "../../knowledge/graph/edges.ts";
import { linksOf } from "../../knowledge/graph/links.ts";
import { reopenConflict } from "../../knowledge/graph/unlink.ts";
import { originalOf } from "../../knowledge/shared/own-notes.ts";
import { sharedIdOf } from "../../knowledge/shared/shared-id.ts";
import type { Context } from "../../operations/operation.ts";
import type { Store } from "../../store/db/store.ts";
import { ARCHIVE, editEntry } from "../../store/entries/edit.ts";
import { contentOf, type Entry } from "../../store/entries/entry.ts";
import { entryBySeq, requireEntry, withRevision } from "../../store/entries/lookup.ts";
import { appendRevision, revisionOf } from "../../store/entries/revisions.ts";
import { pinCopies } from "../../store/entries/shared-pins.ts";
import { copyInTree } from "../../transfer/share/copies.ts";
import { refreshSharedNotes } from "../../transfer/share/refresh.ts";
import { sharingTree } from "../../transfer/share/share.ts";
import type { DASHBOARD_OPERATIONS } from "./operations.ts";

type Name = keyof typeof DASHBOARD_OPERATIONS;
type SignatureOf<N extends Name> = NonNullable<(typeof DASHBOARD_OPERATIONS)[N]["signature"]>;

export interface Revert {
  /** Undoes an operation. It runs in a transaction, and throws rather than overwrite a later change. */
  (context: Context): void;
  /** The part that cannot run in a transaction. */
  afterwards?(context: Context): Promise<void>;
}

/**
 * Records the state before an operation runs. Returns a function that makes a `Revert` from the operation's result,
 * or nothing if this call needs none.
 */
export type Reversal<Input, Result> = (input: Input, context: Context) => ((result: Result) => Revert) | undefined;

export const REVERSALS: { [N in Name]?: Reversal<SignatureOf<N>["input"], SignatureOf<N>["result"]> } = {
  revise: ({ id, pin }, context) => (pin === undefined ? snapshot(id, context) : undefined),
  forget: ({ id }, context) => (id && requireEntry(context.store, id).shared ? snapshot(id, context) : undefined),
  rollback: ({ id }, { store }) => snapshotEntries(store, [id]),
  supersede: (input, { store }) => snapshotEntries(store, [input.old, input.new]),
  confirm: ({ id }, context) => snapshot(id, context),
  conflictsDismiss({ one, other }, { store }) {
    const pair: [Entry, Entry] = [requireEntry(store, one), requireEntry(store, other)];
    const wasDeclared = linksOf(store, pair[0]).some(
      (link) => link.type === "contradicts" && otherEnd(link, pair[0].seq) === pair[1].seq,
    );
    return () => (later) => {
      const present: [Entry, Entry] = [requireEntry(later.store, one), requireEntry(later.store, other)];
      reopenConflict(later.store, present, wasDeclared, later.author);
    };
  },
  findingClose: () => (closed) => (later) => reopenFinding(later.store, closed.id),
  proposalReject({ id }, { store }) {
    const reopen = proposalReopener(store, requireProposal(store, id));
    return () => (later) => reopen(later.store);
  },
  proposalAccept({ id }, { store }) {
    const reopen = proposalReopener(store, requireProposal(store, id));
    return (saved) => (later) => {
      const note = requireEntry(later.store, saved.id);
      if (saved.created && revisionOf(later.store, note) > 1) throw changedSince(note);
      if (saved.created) editEntry(later.store, note, { ...ARCHIVE, author: later.author });
      reopen(later.store);
    };
  },
};

function snapshot(id: string, context: Context): (() => Revert) | undefined {
  const entry = requireEntry(context.store, id);
  return entry.shared ? snapshotShared(entry, context) : snapshotEntries(context.store, [id]);
}

/** Saves the entries' content and claims, to undo an operation that adds at most one revision to each. */
function snapshotEntries(store: Store, ids: string[]): () => Revert {
  const entries = ids.map((id) => withRevision(store, requireEntry(store, id)));
  const anchors = entries.map((entry) => anchorOf(store, entry));
  return () => {
    const written = entries.map((entry) => revisionOf(store, entry));
    return (later) => {
      for (const [index, before] of entries.entries()) {
        if (written[index] === before.revision) continue;
        const present = withRevision(later.store, requireEntry(later.store, before.id));
        if (present.revision !== before.revision + 1) throw changedSince(present);
        const edit = { change: contentOf(before), action: "undo", author: later.author };
        const { entry, changed } = editEntry(later.store, present, edit);
        // Undoing a confirmation changes only the claims, but the history should still show the undo.
        if (!changed) appendRevision(later.store, { ...entry, updated_at: Date.now() }, edit.action, edit.author);
        const anchor = anchors[index];
        if (anchor) writeAnchor(later.store, entry, anchor);
        if (entry.hash !== present.hash) conflictsOnSave(later.store, entry);
      }
    };
  };
}

/** Saves a shared note's file, which holds its words and claims, and the private original that follows it. */
function snapshotShared(note: Entry, context: Context): (() => Revert) | undefined {
  const { store } = context;
  const tree = sharingTree(context);
  const copy = copyInTree(tree, sharedIdOf(note));
  if (!copy) return undefined;
  const path = join(tree.root, copy.source ?? "");
  const read = (): string | undefined => (existsSync(path) ? readFileSync(path, "utf8") : undefined);
  const [before, destination] = [readFileSync(path, "utf8"), destinationOf(path)];
  const original = entryBySeq(store, originalOf(store, copy) ?? 0);
  const finishOriginal = snapshotEntries(store, original ? [original.id] : []);
  return () => {
    const written = read();
    const revertOriginal = finishOriginal();
    const revert = (later: Context): void => {
      // A checkout may have put a link in the place of the file, or of a folder above it.
      if (destinationOf(path) !== destination || read() !== written) throw changedSince(note);
      revertOriginal(later);
      writeAtomically(path, before, 0o666);
    };
    // The file holds neither the user's pin nor the note's conflicts.
    const afterwards = async (later: Context): Promise<void> => {
      await refreshSharedNotes(later.store, tree.checkout);
      const back = copyInTree({ ...tree, store: later.store }, sharedIdOf(note));
      if (back && written === undefined) pinCopies(later.store, back, copy.pinned);
      if (back) later.store.write(() => conflictsOnSave(later.store, back));
    };
    return Object.assign(revert, { afterwards });
  };
}

function changedSince({ id }: Entry): UserError {
  return new UserError(`That was not undone, as ${shortId(id)} has been changed since. See its history.`);
}
