import { UserError } from "../../base/errors.ts";
import { shortId } from "../../base/ids.ts";
import type { Store } from "../db/store.ts";
import { type Content, contentOf, type Entry } from "./entry.ts";
import { adopted } from "./learnt.ts";
import { entriesBySeq, entryBySeq } from "./lookup.ts";
import { appendRevision, latestRevision } from "./revisions.ts";
import { updateEntries } from "./rows.ts";
import { pinCopies } from "./shared-pins.ts";
import { refuseRetired } from "./successors.ts";

export interface Edit {
  /** Fields left out stay as they are. */
  change: Partial<Content>;
  action: string;
  author: string | null;
}

export const ARCHIVE = { change: { state: "archived" }, action: "archive" } as const;
export const RESTORE = { change: { state: "active", superseded_by: null }, action: "restore" } as const;

/**
 * Applies an edit as a new revision of each entry, and gives back those that it changed.
 * A superseded or archived entry takes only an edit that sets its state.
 */
export function editEntries(store: Store, seqs: number[], { change, action, author }: Edit): Entry[] {
  const given = Object.fromEntries(Object.entries(change).filter(([, value]) => value !== undefined));
  return store.write(() => {
    // Read again under the lock: another process may have edited them since the caller looked.
    const changes = entriesBySeq(store, seqs)
      .map((entry) => (change.state ? entry : refuseRetired(store, entry)))
      .map((before) => ({ before: refuseChunk(before), after: { ...before, ...given, updated_at: Date.now() } }))
      .filter(({ before, after }) => !Bun.deepEquals(contentOf(before), contentOf(after)))
      .map(({ before, after }) => ({ before, after: change.state ? after : adopted(after, before) }));
    for (const { before, after } of changes) {
      if (!latestRevision(store, before)) appendRevision(store, before, "create", before.author);
      appendRevision(store, after, action, author);
    }
    return updateEntries(store, changes);
  });
}

export function editEntry(store: Store, entry: Entry, edit: Edit): { entry: Entry; changed: boolean } {
  const { pinned, ...others } = edit.change;
  if (entry.shared && pinned !== undefined && Object.values(others).every((value) => value === undefined)) {
    // A pin can be taken off a note whose file has gone.
    if (pinned) refuseRetired(store, entry);
    return { entry: { ...entry, pinned }, changed: pinCopies(store, entry, pinned) };
  }
  const [edited] = editEntries(store, [entry.seq], edit);
  return { entry: edited ?? entry, changed: edited !== undefined };
}

/** Records that someone vouched for the entry's present text. */
export function markConfirmed(store: Store, entry: Entry, author: string | null): Entry {
  return store.write(() => {
    const before = entryBySeq(store, entry.seq);
    if (before?.hash !== entry.hash) {
      throw new UserError(`${shortId(entry.id)} was changed meanwhile. Read it again before confirming it.`);
    }
    const after = { ...adopted(refuseRetired(store, before)), updated_at: Date.now() };
    appendRevision(store, after, "confirm", author);
    return updateEntries(store, [{ before, after }])[0] ?? after;
  });
}

export function refuseChunk(entry: Entry): Entry {
  if (entry.kind !== "chunk") return entry;
  throw new UserError(
    `${shortId(entry.id)} is a copy of code in ${entry.source}. Change that file, or list it in .moorlineignore.`,
  );
}
