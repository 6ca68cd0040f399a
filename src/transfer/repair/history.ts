// Recovers lost entries from their revisions, which hold all of a note's content, and from the table's indexes.
import { randomId } from "../../base/ids.ts";
import type { Store } from "../../store/db/store.ts";
import { type Content, type Entry, KINDS } from "../../store/entries/entry.ts";
import { entryBySeq } from "../../store/entries/lookup.ts";
import { insertEntries, updateEntries } from "../../store/entries/rows.ts";
import { GLOBAL } from "../../store/projects/projects.ts";
import type { DamagedStore } from "./damaged-store.ts";

/** What the indexes still hold of each entry, by `seq`, even if its row is lost. */
export type IndexedEntries = Map<number, { id?: string; project?: number; hash?: number; isCode?: boolean }>;

interface LatestRevision {
  seq: number;
  author: string | null;
  created_at: number;
  content: string;
}

export function indexedEntries(damagedStore: DamagedStore): IndexedEntries {
  const indexedBySeq: IndexedEntries = new Map();
  const shelves = new Map(damagedStore.all("SELECT * FROM shelves").map((shelf) => [shelf.seq, shelf]));
  const note = (seq: unknown, trace: object): unknown =>
    Object.assign(indexedBySeq.getOrInsert(Number(seq), {}), trace);
  const indexed = (column: string, index: string) =>
    damagedStore.all(`SELECT seq, ${column} FROM entries INDEXED BY ${index}`);
  for (const { seq, id } of indexed("id", "sqlite_autoindex_entries_1")) note(seq, { id: String(id) });
  for (const { seq, hash } of indexed("hash", "entries_by_hash")) note(seq, { hash });
  for (const { seq, shelf } of indexed("shelf", "entries_by_shelf")) {
    const { project, grouping } = shelves.get(shelf) ?? {};
    note(seq, { project: Number(project) || GLOBAL, isCode: grouping === "code" });
  }
  return indexedBySeq;
}

/**
 * Brings each entry that came from a backup up to its latest revision, and recreates each lost one. `intact` names a
 * table of the entries read from the store itself. Returns the ids of the texts that no stored hash confirms.
 */
export function recoverFromHistory(store: Store, indexedBySeq: IndexedEntries, intact: string): string[] {
  const sql = `SELECT entry AS seq, max(number), author, created_at, content FROM revisions
               WHERE entry NOT IN ${intact} GROUP BY entry`;
  return store.all<LatestRevision>(sql).flatMap((latest) => {
    const recovered = recover(store, latest, indexedBySeq);
    return recovered && recovered.hash !== indexedBySeq.get(latest.seq)?.hash ? recovered.id : [];
  });
}

function recover(store: Store, latest: LatestRevision, indexedBySeq: IndexedEntries): Entry | undefined {
  const { seq, author, created_at: updated_at } = latest;
  const content: Content = JSON.parse(latest.content);
  if (typeof content.text !== "string" || !Array.isArray(content.tags) || !KINDS.includes(content.kind))
    return undefined;
  const before = entryBySeq(store, seq);
  if (before) {
    if (updated_at <= before.updated_at) return undefined;
    return updateEntries(store, [{ before, after: { ...before, ...content, updated_at } }])[0];
  }
  const { id, project = GLOBAL } = indexedBySeq.get(seq) ?? {};
  const isFree = store.value("SELECT 1 FROM entries WHERE id = ?", id ?? "") === undefined;
  const created_at = store.value<number>("SELECT min(created_at) FROM revisions WHERE entry = ?", seq);
  const draft = { ...content, id: id && isFree ? id : randomId(), project, author, created_at, updated_at };
  const [made] = insertEntries(store, [draft]) as [Entry];
  // The entry gets its old `seq` back, which its revisions, claims and links refer to. Keywords are reindexed later.
  store.run("UPDATE entries SET seq = ? WHERE seq = ?", seq, made.seq);
  return made;
}
