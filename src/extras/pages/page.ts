import { derivedId } from "../../base/ids.ts";
import type { Store } from "../../store/db/store.ts";
import { editEntry } from "../../store/entries/edit.ts";
import { type Entry, type EntryRow, fromRow } from "../../store/entries/entry.ts";
import { revisionsOf } from "../../store/entries/revisions.ts";

/** A page's `source` is the path of its file or folder, and the root's is a dot. */
export type Page = Entry & { source: string };

const RETIRE = "retire";

/** The key holds a hash of the path, since a path can be longer than a key may be. */
export function pageKey(path: string): string {
  return `page:${derivedId(path)}`;
}

/** A project's pages in any state, by path. If a sync or a merge left two for a path, the active, later one wins. */
export function pagesOf(store: Store, project: number): Map<string, Page> {
  const sql = `SELECT * FROM entries WHERE project = ? AND key > 'page:' AND key < 'page;' AND shared IS NULL
               ORDER BY state = 'active', updated_at`;
  const entries = store.all<EntryRow>(sql, project).map(fromRow);
  const pages = entries.filter((entry): entry is Page => entry.key === pageKey(entry.source ?? ""));
  return new Map(pages.map((page) => [page.source, page]));
}

export function retirePage(store: Store, page: Page): void {
  editEntry(store, page, { change: { state: "archived" }, action: RETIRE, author: "moorline" });
}

/**
 * True if the page must not be rewritten: it is pinned, or the user forgot it. A page that was retired because its file
 * was deleted is written again when the file returns.
 */
export function isPinnedOrForgotten(store: Store, page: Page): boolean {
  return page.pinned || (page.state !== "active" && revisionsOf(store, page).at(-1)?.action !== RETIRE);
}
