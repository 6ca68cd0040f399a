import { derivedId } from "../../base/ids.ts";
import type { Store } from "../../store/db/store.ts";
import { editEntry } from "../../store/entries/edit.ts";
import { type Entry, type EntryRow, fromRow } from "../../store/entries/entry.ts";
import { revisionsOf } from "../../store/entries/revisions.ts";

/** A page's `source` is the path of its file or folder, and the root's is a dot. */
export type Page = Entry & { source: string };

const RETIRE = "retire";

/** A path can be longer than a key. */
export function pageKey(path: string): string {
  return `page:${derivedId(path)}`;
}

/** In any state, by path. Where a sync or a merge has left two, the standing and later one counts. */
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

/** Pinning a page keeps it as it is, and forgetting one keeps it away. One that went with its file comes back with it. */
export function isLeftAlone(store: Store, page: Page): boolean {
  return page.pinned || (page.state !== "active" && revisionsOf(store, page).at(-1)?.action !== RETIRE);
}
