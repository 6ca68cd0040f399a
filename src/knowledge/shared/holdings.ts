import { existsSync } from "node:fs";
import { join } from "node:path";
import { shortId } from "../../base/ids.ts";
import { type Holdings, leavingRoots } from "../../store/db/holdings.ts";
import { rowByPrefix } from "../../store/db/prefix.ts";
import type { Store } from "../../store/db/store.ts";
import type { Entry } from "../../store/entries/entry.ts";
import { entriesBySeq } from "../../store/entries/lookup.ts";
import { updateEntries } from "../../store/entries/rows.ts";
import { wordingsOf } from "../../store/entries/wordings.ts";
import { worktreesOfPlace } from "../../store/projects/checkout.ts";
import { placesOf } from "../../store/projects/projects.ts";
import { listSharedFiles } from "./folder.ts";
import { sharedIdOf } from "./shared-id.ts";

const COPIES = "entries INDEXED BY entries_shared WHERE shared IS NOT NULL";
const SHARINGS = `(SELECT entry, json_extract(content, '$.superseded_by') AS id
                   FROM revisions INDEXED BY revisions_that_share WHERE action = 'share')`;

export const SHARE_HOLDINGS: Holdings<Entry> = {
  tables: ["shared_files", "own_shared_notes"],
  move(store, move) {
    if (!move.part) return;
    const roots = JSON.stringify(leavingRoots(store, move, "shared_files"));
    const leaves = "root IN (SELECT value FROM json_each(?1))";
    const sql = `SELECT entry FROM shared_files WHERE entry NOT NULL GROUP BY entry HAVING min(${leaves})`;
    const theirs = entriesBySeq(store, store.column(sql, roots));
    updateEntries(
      store,
      theirs.map((before) => ({ before, after: { ...before, project: move.into } })),
    );
    // Forget the files whose copies both projects need. They are read again, which gives the new project its own
    // copies.
    store.run(
      `DELETE FROM shared_files WHERE ${leaves} AND entry IN (SELECT seq FROM ${COPIES} AND project = ?2)`,
      roots,
      move.from,
    );
  },
  // A private note, the shared note that was made from it and each worktree's copy of that are one note.
  repeats(store, seqs) {
    const notes = entriesBySeq(store, seqs).filter(({ kind }) => kind !== "message");
    const ids = JSON.stringify(notes.map(sharedIdOf));
    const wordings = JSON.stringify(
      notes.flatMap((note) => wordingsOf(store, note).map(({ hash }) => [note.project, hash])),
    );
    return store.column(
      `SELECT seq FROM ${COPIES} AND (shared IN (SELECT value FROM json_each(?1))
         OR (project, hash) IN (SELECT value ->> 0, value ->> 1 FROM json_each(?2)))
       UNION SELECT entry FROM ${SHARINGS} WHERE id IN (SELECT value FROM json_each(?1))`,
      ids,
      wordings,
    );
  },
  purge(store, entries) {
    for (const entry of entries.filter(({ shared }) => shared)) {
      // Checking out an older commit brings the file back. The tombstone keeps its text from being stored again.
      store.run("INSERT OR IGNORE INTO tombstones VALUES (?, ?, ?)", entry.shared, entry.hash, Date.now());
    }
  },
};

/** The files on this machine that hold any of these entries. */
export function filesHolding(store: Store, entries: Entry[]): string[] {
  const notes = entries.filter(({ kind }) => kind !== "message");
  const read = store.column<string>(
    "SELECT root || '/' || path FROM shared_files WHERE entry IN (SELECT value FROM json_each(?))",
    JSON.stringify(notes.map(({ seq }) => seq)),
  );
  // A file that has not been read, or cannot be, is known by the id in its name.
  const endings = new Set(notes.map((note) => `${shortId(sharedIdOf(note))}.md`));
  const projects = [...new Set(notes.map(({ project }) => project))];
  const roots = projects.flatMap((project) => placesOf(store, project)).flatMap(worktreesOfPlace);
  const named = roots
    .flatMap((root) => listSharedFiles(store, root).map(({ path }) => join(root, path)))
    .filter((path) => endings.has(path.slice(path.lastIndexOf("-") + 1)));
  return [...new Set([...read.filter(existsSync), ...named])];
}

/** Resolves a prefix of a shared note's id, even if no entry has that id any more. */
export function sharedIdByPrefix(store: Store, given: string): string | undefined {
  return rowByPrefix(store, `SELECT shared AS id FROM ${COPIES} UNION SELECT id FROM ${SHARINGS}`, given)?.id;
}

/** A shared note's copies and its private originals. */
export function entriesSharedAs(store: Store, id: string): number[] {
  return store.column(
    `SELECT seq FROM ${COPIES} AND shared = ?1 UNION SELECT entry FROM ${SHARINGS} WHERE id = ?1`,
    id,
  );
}
