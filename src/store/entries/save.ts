import type { Store } from "../db/store.ts";
import { recordWrittenIn } from "../projects/written-in.ts";
import { editEntry } from "./edit.ts";
import type { Draft, Entry } from "./entry.ts";
import { admit } from "./intake.ts";
import { isLearnt } from "./learnt.ts";
import { duplicatesOf, entriesByKey, requireEntry } from "./lookup.ts";
import { appendRevision } from "./revisions.ts";
import { insertEntries } from "./rows.ts";
import { supersede } from "./supersede.ts";

export interface Saved {
  entry: Entry;
  outcome: "created" | "revised" | "duplicate";
}

/** A note whose kind is left out is a plain `note`, or keeps its kind if its key is known. */
export type Note = Omit<Draft, "kind"> & Partial<Pick<Draft, "kind">>;

/** Stores a note that has passed `admit`. With a known key it revises that entry; a repeat only adds its tags. */
export function saveNote(store: Store, note: Note, replaces?: Entry): Saved {
  return store.write(() => {
    const saved = saveOver(store, note, existingEntryFor(store, note));
    if (!replaces || replaces.seq === saved.entry.seq) return saved;
    const author = note.author ?? null;
    supersede(store, replaces, saved.entry, author);
    // An explicit --no-pin wins over the inherited pin.
    if (note.pinned === false) editEntry(store, saved.entry, { change: { pinned: false }, action: "unpin", author });
    return { ...saved, entry: requireEntry(store, saved.entry.id) };
  });
}

/** The entry that saving this note would revise or repeat. */
export function existingEntryFor(store: Store, note: Note): Entry | undefined {
  // A new key needs an entry of its own, or the next save under it would find nothing to revise.
  if (note.key) return entriesByKey(store, note.project, note.key).find(({ shared }) => !shared);
  return duplicatesOf(store, draftOf(note)).find(({ state }) => state === "active");
}

function saveOver(store: Store, note: Note, known: Entry | undefined): Saved {
  if (!known) {
    const [entry] = insertEntries(store, [draftOf(note)]) as [Entry];
    appendRevision(store, entry, "create", entry.author);
    return { entry, outcome: "created" };
  }
  recordWrittenIn(store, known, "repeated");
  // Saving a learnt rule's words makes it the user's own.
  if (isLearnt(known)) {
    const change = { tags: note.tags ?? [], pinned: note.pinned, verify: note.verify };
    return {
      entry: editEntry(store, known, { change, action: "revise", author: note.author ?? null }).entry,
      outcome: "revised",
    };
  }
  // A shared note's tags are the team's, so a repeat leaves them alone.
  const allTags = note.tags?.length && !note.key && !known.shared ? joinedTags(known.tags, note.tags) : undefined;
  if (!note.key && !note.verify && note.pinned === undefined && !allTags) return { entry: known, outcome: "duplicate" };
  const { kind, text, tags, topic, importance, pinned, verify, author = null } = note;
  const change = note.key ? { kind, text, tags, topic, importance, pinned, verify } : { verify, pinned, tags: allTags };
  const { entry, changed } = editEntry(store, known, { change, action: "revise", author });
  return { entry, outcome: changed ? "revised" : "duplicate" };
}

function joinedTags(known: string[], given: string[]): string[] | undefined {
  return given.some((tag) => !known.includes(tag)) ? admit({ tags: [...known, ...given] }).fields.tags : undefined;
}

function draftOf(note: Note): Draft {
  return { ...note, kind: note.kind ?? "note" };
}
