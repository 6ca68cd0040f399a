import { type Entry, type EntryRow, fromRow, type Kind } from "../memory/entry.ts";
import type { Project } from "../project/projects.ts";
import type { Store } from "../store/store.ts";

/** The active notes whose claims cite these files, or a symbol in them. The most important come first. */
export function notesOnFiles(
  store: Store,
  project: Project,
  relativePaths: string[],
  kinds: readonly Kind[] = ["gotcha", "decision"],
): Entry[] {
  const sql = `SELECT * FROM entries WHERE seq IN (
                 SELECT entry FROM claims WHERE path IN (SELECT value FROM json_each(?1)) AND ?2 IN (project, (
                   SELECT project FROM entries WHERE seq = entry))
               ) AND state = 'active' AND kind IN (SELECT value FROM json_each(?3))
               ORDER BY importance DESC, updated_at DESC`;
  return store.all<EntryRow>(sql, JSON.stringify(relativePaths), project.seq, JSON.stringify(kinds)).map(fromRow);
}
