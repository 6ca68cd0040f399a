import { UserError } from "../../base/errors.ts";
import { shortId } from "../../base/ids.ts";
import type { Store } from "../db/store.ts";
import { GLOBAL } from "../projects/projects.ts";
import { editEntry, refuseChunk } from "./edit.ts";
import type { Entry } from "./entry.ts";
import { requireEntry } from "./lookup.ts";
import { refuseShared } from "./revisions.ts";
import { refuseRetired } from "./successors.ts";

/** Retires `older` in favour of `newer`, which inherits its pin. Repeating it changes nothing. */
export function supersede(store: Store, older: Entry, newer: Entry, author: string | null): void {
  if (older.seq === newer.seq) throw new UserError("An entry cannot supersede itself. Name the one that it replaces.");
  store.write(() => {
    // Both are read again under the lock, as another process may have retired or pinned one meanwhile.
    const retiring = requireEntry(store, older.id);
    const successor = refuseChunk(refuseRetired(store, requireEntry(store, newer.id)));
    if (retiring.state === "superseded" && retiring.superseded_by === successor.id) return;
    refuseShared(refuseRetired(store, retiring));
    refuseNarrowerSuccessor(retiring, successor);
    const change = { state: "superseded", superseded_by: successor.id } as const;
    editEntry(store, retiring, { change, action: "supersede", author });
    if (retiring.pinned) editEntry(store, successor, { change: { pinned: true }, action: "pin", author });
  });
}

/** A successor must be recalled wherever the entry that it retires was. */
function refuseNarrowerSuccessor(older: Entry, newer: Entry): void {
  if (newer.project === older.project || newer.project === GLOBAL) return;
  const id = shortId(older.id);
  throw new UserError(
    older.project === GLOBAL
      ? `Nothing was changed: ${id} is global, and every other project would lose it to one project's note. ` +
          "To replace it everywhere, save the new note as global. " +
          "For an exception in one project, save a note that says so, without superseding."
      : `Nothing was changed: ${id} belongs to another project than the new note, and that project would lose it. ` +
          `Save the new note in the project of ${id}, or as global, or without superseding.`,
  );
}
