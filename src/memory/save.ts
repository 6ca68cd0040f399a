import type { Store } from "../store/store.ts";
import { editEntry, supersede } from "./edit.ts";
import type { Draft, Entry } from "./entry.ts";
import { entryByKey, twinsOf } from "./lookup.ts";
import { appendRevision } from "./revisions.ts";
import { insertEntries } from "./rows.ts";

export interface Saved {
  entry: Entry;
  outcome: "created" | "revised" | "duplicate";
}

/** A note whose kind is left out is a plain `note`, or keeps its kind if its key is known. */
export type Note = Omit<Draft, "kind"> & Partial<Pick<Draft, "kind">>;

/** Stores a note that has passed `admit`. With a known key it revises that entry; a repeat stores nothing. */
export function saveNote(store: Store, note: Note, replaces?: Entry): Saved {
  return store.write(() => {
    const saved = reviseByKey(store, note) ?? addUnlessKnown(store, { ...note, kind: note.kind ?? "note" });
    if (replaces && replaces.seq !== saved.entry.seq) supersede(store, replaces, saved.entry, note.author ?? null);
    return saved;
  });
}

function reviseByKey(store: Store, note: Note): Saved | undefined {
  const keyed = note.key ? entryByKey(store, note.project, note.key) : undefined;
  if (!keyed) return undefined;
  const { kind, text, tags, topic, importance, pinned, author = null } = note;
  const change = { kind, text, tags, topic, importance, pinned };
  const { entry, changed } = editEntry(store, keyed, { change, action: "revise", author });
  return { entry, outcome: changed ? "revised" : "duplicate" };
}

function addUnlessKnown(store: Store, draft: Draft): Saved {
  // A new key needs an entry of its own, or the next save under it would find nothing to revise.
  const twin = draft.key ? undefined : twinsOf(store, draft).find(({ state }) => state === "active");
  if (twin) return { entry: twin, outcome: "duplicate" };
  const [entry] = insertEntries(store, [draft]) as [Entry];
  appendRevision(store, entry, "create", entry.author);
  return { entry, outcome: "created" };
}
