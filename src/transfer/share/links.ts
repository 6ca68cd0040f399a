import { addLink, isSymmetric, linksOf } from "../../knowledge/graph/links.ts";
import { sharedIdOf } from "../../knowledge/shared/shared-id.ts";
import type { Store } from "../../store/db/store.ts";
import type { Entry } from "../../store/entries/entry.ts";
import { entriesBySeq, entryBySeq } from "../../store/entries/lookup.ts";
import type { SharedLink } from "./note-file.ts";

/** Marks the links that came from files, which are made anew from them. */
export const FILE_LINK_AUTHOR = ".moorline";

/** Rebuilds the links that files declare. They resolve only within one worktree's files, so never to a private note. */
export function relinkCopies(store: Store, project: number): void {
  const copies = "SELECT seq FROM entries INDEXED BY entries_shared WHERE project = ?1 AND shared IS NOT NULL";
  store.run(`DELETE FROM links WHERE source IN (${copies}) AND author = ?2`, project, FILE_LINK_AUTHOR);
  const files = store.all<{ root: string; seq: number; shared: string; links: string }>(
    `SELECT root, seq, shared, links FROM entries INDEXED BY entries_shared CROSS JOIN shared_files ON entry = seq
     WHERE project = ? AND shared IS NOT NULL`,
    project,
  );
  const byId = new Map(files.map(({ root, shared, seq }) => [`${shared} ${root}`, seq]));
  for (const { root, seq, links } of files) {
    for (const link of JSON.parse(links) as SharedLink[]) {
      const other = byId.get(`${link.to ?? link.from} ${root}`);
      if (other && other !== seq) linkOnce(store, link.to ? [seq, other] : [other, seq], link);
    }
  }
}

/** A note's links to notes that are shared in this worktree. Those to private notes stay private. */
export function sharedLinksOf(store: Store, entry: Entry, isShared: (sharedId: string) => boolean): SharedLink[] {
  return linksOf(store, entry).flatMap(({ source, target, type, weight, reason, author }) => {
    const other = entryBySeq(store, source === entry.seq ? target : source);
    const id = other && sharedIdOf(other);
    if (!id || !isShared(id) || author === FILE_LINK_AUTHOR) return [];
    const end = source === entry.seq || isSymmetric(type) ? { to: id } : { from: id };
    return { type, ...end, weight: weight === 1 ? undefined : weight, reason: reason ?? undefined };
  });
}

/** Adds a link from a file, unless the two notes have that link already or the user removed it. */
function linkOnce(store: Store, ends: [number, number], { type, weight, reason }: SharedLink): void {
  const sql =
    "SELECT 1 FROM links WHERE type = ?3 AND (source = ?1 AND target = ?2 OR source = ?2 AND target = ?1 AND ?4)";
  const [source, target] = entriesBySeq(store, ends);
  if (!source || !target || store.value(sql, ...ends, type, isSymmetric(type))) return;
  addLink(store, { source, target, type, weight, reason, author: FILE_LINK_AUTHOR, created_at: source.created_at });
}
