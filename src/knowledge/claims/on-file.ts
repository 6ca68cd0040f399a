import type { Store } from "../../store/db/store.ts";
import { type Entry, type EntryRow, fromRow, type Kind } from "../../store/entries/entry.ts";
import { OWN_FIRST } from "../../store/entries/foreign.ts";
import type { Project } from "../../store/projects/projects.ts";

/** The active notes whose claims cite these files, or a symbol in them. The user's own come first, by importance. */
export function notesOnFiles(
  store: Store,
  project: Project,
  relativePaths: string[],
  kinds: readonly Kind[] = ["gotcha", "decision"],
): Entry[] {
  const sql = `SELECT entries.* FROM (
                 SELECT DISTINCT entry, hash FROM cited_paths INDEXED BY cited_paths_by_path
                 WHERE path IN (SELECT value FROM json_each(?))
               ) AS cited CROSS JOIN entries ON seq = cited.entry AND entries.hash = cited.hash
               WHERE project = ? AND state = 'active' AND kind IN (SELECT value FROM json_each(?))
               ORDER BY ${OWN_FIRST}, importance DESC, updated_at DESC`;
  return store.all<EntryRow>(sql, JSON.stringify(relativePaths), project.seq, JSON.stringify(kinds)).map(fromRow);
}
