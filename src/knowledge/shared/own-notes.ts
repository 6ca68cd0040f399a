// A note that the user shared stays with them on branches that lack its file, until someone deletes that file.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { shortId } from "../../base/ids.ts";
import { DAY_MS } from "../../base/time.ts";
import type { Store } from "../../store/db/store.ts";
import type { Entry } from "../../store/entries/entry.ts";
import { type Checkout, readHead } from "../../store/projects/checkout.ts";
import { git } from "../../store/projects/git.ts";
import { SHARED_FOLDER } from "./folder.ts";

/** History is searched from this long before a note was written, as clocks differ. */
const CLOCK_MARGIN_MS = 7 * DAY_MS;

/** A note that the user shared, and whose file is not in this worktree. */
export interface AbsentNote {
  shared: string;
  /** The `seq` of the private note that it was made from. */
  original: number;
  created_at: number;
  /** The `seq` and the file of its newest copy. */
  copy: number | null;
  path: string | null;
  /** Null until git was asked what became of the file. */
  checked_at: string | null;
  is_deleted: 0 | 1 | null;
}

/** Joins each private note that `share` retired, as `original`. */
const SHARED_ORIGINALS = `revisions INDEXED BY revisions_that_share CROSS JOIN entries AS original
  ON original.seq = revisions.entry AND action = 'share' AND original.state = 'superseded'
  AND original.superseded_by = json_extract(content, '$.superseded_by')`;

/** The copies of project ?1 that no worktree has a file for, and that are not kept for their author. */
export const UNWANTED_COPIES = `entries AS copy INDEXED BY entries_shared WHERE project = ?1 AND shared IS NOT NULL
  AND NOT EXISTS (SELECT 1 FROM shared_files WHERE entry = copy.seq)
  AND NOT (
    shared IN (SELECT original.superseded_by FROM ${SHARED_ORIGINALS} WHERE original.project = ?1)
    AND shared NOT IN (SELECT shared FROM own_shared_notes WHERE is_deleted)
    AND NOT EXISTS (SELECT 1 FROM entries AS other INDEXED BY entries_shared
                    WHERE other.project = ?1 AND other.shared = copy.shared AND other.seq != copy.seq
                    AND (other.seq > copy.seq OR other.seq IN (SELECT entry FROM shared_files))))`;

/** `vanished` are the copies, by `seq`, whose files have gone since they were last read. */
export function absentNotes(store: Store, project: number, root: string, vanished: number[] = []): AbsentNote[] {
  const copies = "entries INDEXED BY entries_shared WHERE project = ?1 AND shared = original.superseded_by";
  return store.all(
    `SELECT original.superseded_by AS shared, max(original.seq) AS original, original.created_at,
            copy.seq AS copy, copy.source AS path, checked_at, is_deleted
     FROM ${SHARED_ORIGINALS}
     LEFT JOIN entries AS copy ON copy.seq = (SELECT max(seq) FROM ${copies})
     LEFT JOIN own_shared_notes AS own ON own.shared = original.superseded_by
     WHERE original.project = ?1 AND NOT EXISTS (
       SELECT 1 FROM ${copies} AND seq NOT IN (SELECT value FROM json_each(?3))
       AND EXISTS (SELECT 1 FROM shared_files INDEXED BY shared_files_by_entry WHERE entry = seq AND root = ?2))
     GROUP BY original.superseded_by`,
    project,
    root,
    JSON.stringify(vanished),
  );
}

/** The private note that the user made a shared one from. */
export function originalOf(store: Store, { project, shared }: Entry): number | undefined {
  const sql = `SELECT max(original.seq) FROM ${SHARED_ORIGINALS} WHERE original.project = ? AND original.superseded_by = ?`;
  return store.value(sql, project, shared);
}

/** The notes whose file has not yet been looked up in git's history at the current commit. */
export function unchecked(notes: AbsentNote[], checkout: Checkout): AbsentNote[] {
  const open = notes.filter(({ is_deleted }) => !is_deleted);
  const head = open.length > 0 ? (readHead(checkout).commit ?? "") : "";
  return open.filter(({ checked_at }) => checked_at !== head);
}

/**
 * Asks git whether each file was deleted, or is just on another branch. It was deleted if this branch once had it, or
 * if it went without ever being committed.
 */
export function checkAbsences(store: Store, checkout: Checkout, notes: AbsentNote[]): AbsentNote[] {
  if (notes.length === 0) return [];
  const since = notes.reduce((first, { created_at }) => Math.min(first, created_at), Date.now()) - CLOCK_MARGIN_MS;
  const onThisBranch = filesInHistory(checkout, since, ["HEAD"]);
  const isNewlyAbsent = notes.some(({ checked_at }) => checked_at === null);
  const anywhere = isNewlyAbsent ? filesInHistory(checkout, since, ["--all", "--reflog"]) : [];
  const checked_at = readHead(checkout).commit ?? "";
  return notes.map((note) => {
    const isItsFile = (path: string): boolean => path === note.path || path.endsWith(`${shortId(note.shared)}.md`);
    const committed = anywhere.find(isItsFile);
    const isElsewhere =
      note.checked_at !== null || committed !== undefined || isInAnotherWorktree(store, note, checkout);
    const isDeleted = onThisBranch.some(isItsFile) || !isElsewhere;
    return { ...note, path: note.path ?? committed ?? null, checked_at, is_deleted: isDeleted ? 1 : 0 };
  });
}

function filesInHistory({ root, git: dirs }: Checkout, since: number, revisions: string[]): string[] {
  const options = [
    "-z",
    "--format=",
    "--name-only",
    "--relative",
    "--no-renames",
    "--full-history",
    "--no-show-signature",
  ];
  const from = `--since=@${Math.max(Math.floor(since / 1000), 1e8)}`;
  return (dirs && git(root, ["log", ...options, from, ...revisions, "--", SHARED_FOLDER]))?.split("\0") ?? [];
}

/** Whether another worktree has the file. A removed worktree counts too, as removing it did not delete the note. */
function isInAnotherWorktree(store: Store, { copy }: AbsentNote, checkout: Checkout): boolean {
  const sql = "SELECT root, path FROM shared_files WHERE entry = ? AND root != ?";
  const files = store.rows<[string, string]>(sql, copy, checkout.root);
  return files.some(([root, path]) => !existsSync(root) || existsSync(join(root, path)));
}
