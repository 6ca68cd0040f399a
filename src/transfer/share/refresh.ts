import { findSharedFileChanges } from "../../knowledge/shared/file-changes.ts";
import { absentNotes, UNWANTED_COPIES, unchecked } from "../../knowledge/shared/own-notes.ts";
import { Store } from "../../store/db/store.ts";
import type { Checkout } from "../../store/projects/checkout.ts";
import { findProject } from "../../store/projects/identify.ts";

/** Brings the copies of a worktree's shared notes in line with their files, and says whether any changed. */
export async function refreshSharedNotes(given: Store, checkout: Checkout | undefined): Promise<boolean> {
  // Where no store exists or can be made, as in some CI jobs, the copies go into the in-memory store that replaces it.
  const store = given.db.filename === ":memory:" ? new Store(given.db, given.path, true, given.knownSchema) : given;
  if (!checkout || !store.writable) return false;
  const { changed, outdated, touched } = findSharedFileChanges(store, checkout.root);
  if (touched.length > 0) {
    const sql = "UPDATE shared_files SET stamp = ? WHERE root = ? AND path = ? AND version = ?";
    store.writeDerived(() => {
      for (const { stamp, path, version } of touched) store.run(sql, stamp, checkout.root, path, version);
    });
  }
  const project = findProject(store, checkout)?.seq;
  const hasNewFiles = changed.length + outdated.length > 0;
  if (!hasNewFiles && (project === undefined || !hasUnsettledCopies(store, project, checkout))) return false;
  const { replaceCopies } = await import("./copies.ts");
  replaceCopies(store, checkout, { changed, outdated });
  return true;
}

/** Whether a note that the user shared may have to come or go, though no file here has changed. */
function hasUnsettledCopies(store: Store, project: number, checkout: Checkout): boolean {
  const isUnchecked = unchecked(absentNotes(store, project, checkout.root), checkout).length > 0;
  return isUnchecked || store.value(`SELECT 1 FROM ${UNWANTED_COPIES} AND state = 'active'`, project) !== undefined;
}
