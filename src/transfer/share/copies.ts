import { existsSync } from "node:fs";
import { UserError } from "../../base/errors.ts";
import { derivedId, randomId } from "../../base/ids.ts";
import { anchorOf, writeAnchor } from "../../knowledge/claims/anchors.ts";
import type { SharedFileChanges } from "../../knowledge/shared/file-changes.ts";
import type { ReadFile } from "../../knowledge/shared/folder.ts";
import {
  type AbsentNote,
  absentNotes,
  checkAbsences,
  UNWANTED_COPIES,
  unchecked,
} from "../../knowledge/shared/own-notes.ts";
import { sharedIdOf } from "../../knowledge/shared/shared-id.ts";
import type { Store } from "../../store/db/store.ts";
import { RESTORE } from "../../store/entries/edit.ts";
import { type Entry, type EntryRow, fromRow } from "../../store/entries/entry.ts";
import { entryBySeq, hasEntry } from "../../store/entries/lookup.ts";
import { deleteEntries, hashOf, insertEntries, updateEntries } from "../../store/entries/rows.ts";
import { hasPinnedCopy } from "../../store/entries/shared-pins.ts";
import { holdVectors } from "../../store/indexes/vectors.ts";
import type { Checkout } from "../../store/projects/checkout.ts";
import { ensureProject } from "../../store/projects/identify.ts";
import { FILE_LINK_AUTHOR, relinkCopies } from "./links.ts";
import { parseNoteFile, type SharedNote } from "./note-file.ts";

/** One worktree of a project. */
export interface Tree {
  store: Store;
  project: number;
  root: string;
}

const COPIES = "entries INDEXED BY entries_shared WHERE project = ?1";
const FORGET_ABSENCE = "DELETE FROM own_shared_notes WHERE shared =";
const HAS_NO_FILE = "NOT EXISTS (SELECT 1 FROM shared_files WHERE entry = seq)";

export function replaceCopies(
  store: Store,
  checkout: Checkout,
  { changed, outdated }: Omit<SharedFileChanges, "touched">,
): void {
  const tree = { store, project: ensureProject(store, checkout).seq, root: checkout.root };
  const parsed = changed.map(parsedFile);
  store.writeDerived(() => {
    for (const root of store.column<string>("SELECT DISTINCT root FROM shared_files")) {
      if (!existsSync(root)) store.run("DELETE FROM shared_files WHERE root = ?", root);
    }
    for (const { entry } of outdated) store.run(`${FORGET_ABSENCE} (SELECT shared FROM entries WHERE seq = ?)`, entry);
    for (const { path } of [...outdated, ...changed]) {
      store.run("DELETE FROM shared_files WHERE root = ? AND path = ?", tree.root, path);
    }
    for (const { file, note, problem } of parsed) {
      const entry = note && !wasPurged(store, note) ? copyFor(tree, file, note) : null;
      if (note) store.run(`${FORGET_ABSENCE} ?`, note.id);
      const row = [tree.root, file.path, file.stamp, file.version, entry, JSON.stringify(note?.links ?? [])];
      store.run("INSERT INTO shared_files VALUES (?, ?, ?, ?, ?, ?, ?)", ...row, problem ?? null);
    }
    dropCopiesWithoutFiles(tree);
    relinkCopies(store, tree.project);
  });
  // Outside the transaction, since it starts git.
  const absent = checkAbsences(store, checkout, unchecked(absentNotes(store, tree.project, tree.root), checkout));
  if (absent.length === 0) return;
  store.writeDerived(() => {
    for (const note of absent) {
      store.run(
        "INSERT OR REPLACE INTO own_shared_notes VALUES (?, ?, ?)",
        note.shared,
        note.checked_at,
        note.is_deleted,
      );
      if (!note.is_deleted) keepForAuthor(tree, note);
    }
    dropCopiesWithoutFiles(tree);
  });
}

/** The copy that stands for a shared note in one worktree. */
export function copyInTree({ store, project, root }: Tree, sharedId: string): Entry | undefined {
  const sql = `SELECT * FROM ${COPIES} AND shared = ?2 AND EXISTS (
                 SELECT 1 FROM shared_files INDEXED BY shared_files_by_entry WHERE entry = seq AND root = ?3)`;
  const row = store.get<EntryRow>(sql, project, sharedId, root);
  return row && fromRow(row);
}

function parsedFile(file: ReadFile): { file: ReadFile; note?: SharedNote; problem?: string } {
  try {
    return { file, note: file.bytes && parseNoteFile(file.path, file.bytes), problem: file.problem };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { file, problem: error.message };
  }
}

/**
 * Finds, updates or creates the store's copy of a note's file. An edited or renamed file keeps its copy, and so its id,
 * unless another worktree still has the old version.
 */
function copyFor(tree: Tree, { path, version }: ReadFile, { links, anchor, ...note }: SharedNote): number {
  const { store, project } = tree;
  // A file that was copied from another note often keeps that note's id, so the second one gets an id from its path.
  const shared = copyInTree(tree, note.id) ? derivedId(path) : note.id;
  const spare = store.get<EntryRow>(
    `SELECT * FROM ${COPIES} AND shared = ?2 AND ${HAS_NO_FILE} ORDER BY id != shared`,
    project,
    shared,
  );
  const same = store.value<number>(
    `SELECT seq FROM ${COPIES} AND shared = ?2 AND EXISTS (
       SELECT 1 FROM shared_files INDEXED BY shared_files_by_entry WHERE entry = seq AND path = ?3 AND version = ?4)`,
    project,
    shared,
    path,
    version,
  );
  if (same && !spare) return same;

  // A date in the future would make it the newest note for good.
  const created_at = Math.min(note.created_at ?? spare?.created_at ?? Date.now(), Date.now());
  const fields = {
    ...note,
    project,
    shared,
    source: path,
    state: "active" as const,
    pinned: hasPinnedCopy(store, project, shared),
    git_commit: anchor?.commit ?? null,
    created_at,
    updated_at: created_at,
  };
  const before = spare && fromRow(spare);
  if (before) forgetWording(store, before);
  const [copy] = (
    before
      ? updateEntries(store, [{ before, after: { ...before, ...fields, id: before.id } }])
      : insertEntries(store, [{ ...fields, id: hasEntry(store, shared) ? randomId() : shared }])
  ) as [Entry];
  if (anchor) writeAnchor(store, copy, anchor);
  // A dated note's claims are read from git's history at its first check. An undated one cannot be, so it gets none.
  else if (!note.created_at) writeAnchor(store, copy, { branch: null, commit: null, anchored_at: 0, claims: [] });
  return copy.seq;
}

/**
 * True if this note was purged with this same text. A hand-written note's id comes from its path, which may be reused.
 */
function wasPurged(store: Store, note: SharedNote): boolean {
  const ids = store.column<string>("SELECT id FROM tombstones WHERE hash = ?", hashOf(note));
  return ids.some((id) => id === note.id || sharedIdOf({ id, shared: null }) === note.id);
}

/**
 * Keeps a note that the user shared recallable where its file is absent. If the store has no copy, as on another of the
 * user's machines, one is made from the private original.
 */
function keepForAuthor({ store, project }: Tree, { shared, original: seq, path }: AbsentNote): void {
  const original = entryBySeq(store, seq);
  if (!original) return;
  const row = store.get<EntryRow>(`SELECT * FROM ${COPIES} AND shared = ?2 ORDER BY seq DESC`, project, shared);
  const before = row && fromRow(row);
  const id = hasEntry(store, shared) ? randomId() : shared;
  const fields = { ...RESTORE.change, id, shared, source: path, pinned: false };
  const [copy] = (
    before
      ? updateEntries(store, [{ before, after: { ...before, state: "active" } }])
      : insertEntries(store, [{ ...original, ...fields }])
  ) as [Entry];
  // The anchor names the branch that the note was written on, so code that only that branch has does not count against
  // it.
  const written = anchorOf(store, original);
  const anchor = before ? anchorOf(store, copy) : written;
  if (anchor) writeAnchor(store, copy, { ...anchor, branch: written?.branch ?? original.branch });
}

function forgetWording(store: Store, { seq, hash }: Entry): void {
  holdVectors(store, hash);
  for (const table of ["anchors", "cited_paths", "verdict_cache"])
    store.run(`DELETE FROM ${table} WHERE entry = ?`, seq);
}

/**
 * Deletes the copies whose file is gone. One that has the user's pin, links or facts is archived instead, since its file
 * may come back with the next checkout.
 */
function dropCopiesWithoutFiles({ store, project }: Tree): void {
  const sql = `SELECT *, pinned OR EXISTS (SELECT 1 FROM links WHERE (source = seq OR target = seq) AND author IS NOT ?2)
                 OR EXISTS (SELECT 1 FROM facts WHERE entry = copy.seq) AS held
               FROM ${UNWANTED_COPIES}`;
  for (const { held, ...row } of store.all<EntryRow & { held: number }>(sql, project, FILE_LINK_AUTHOR)) {
    const copy = fromRow(row);
    holdVectors(store, copy.hash);
    if (held) updateEntries(store, [{ before: copy, after: { ...copy, state: "archived" } }]);
    else deleteEntries(store, [copy]);
  }
}
