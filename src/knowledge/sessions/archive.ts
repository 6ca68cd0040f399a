// The compressed copy of transcript rows. Each row names the entries whose text it holds, so that a purge finds it.
import type { Store } from "../../store/db/store.ts";

/** The placeholder owner of a row in a format that we cannot read. */
export const UNREAD = "unread";

export interface KeptRow {
  /** The ids of the entries whose text the row holds. */
  owners: string[];
  json: string;
}

/** Appends rows to a conversation's archive, and returns their compressed size in bytes. */
export function archiveRows(store: Store, conversation: string, rows: KeptRow[]): number {
  if (rows.length === 0) return 0;
  const block = pack(rows);
  store.run("INSERT INTO archive (conversation, zstd) VALUES (?, ?)", conversation, block);
  return block.length;
}

/** Yields a conversation's rows in order, with only one block in memory at a time. */
export function* archivedRows(store: Store, conversation: string): Generator<KeptRow> {
  for (const seq of blocksOf(store, conversation)) yield* unpack(blockAt(store, seq));
}

export function dropArchived(store: Store, conversation: string, isUnwanted: (row: KeptRow) => boolean): void {
  rewriteArchived(store, conversation, (row) => (isUnwanted(row) ? undefined : row));
}

/** Calls `change` on each row in order. It returns the row to keep, or undefined to delete it. */
export function rewriteArchived(
  store: Store,
  conversation: string,
  change: (row: KeptRow) => KeptRow | undefined,
): void {
  for (const seq of blocksOf(store, conversation)) {
    const before = blockAt(store, seq);
    const rows = unpack(before);
    const kept = rows.flatMap((row) => change(row) ?? []);
    if (!before || Bun.deepEquals(kept, rows)) continue;
    const after = kept.length > 0 ? pack(kept) : undefined;
    if (after) store.run("UPDATE archive SET zstd = ? WHERE seq = ?", after, seq);
    else store.run("DELETE FROM archive WHERE seq = ?", seq);
    const sql = "UPDATE conversations SET bytes = max(bytes - ?, 0) WHERE id = ?";
    store.run(sql, before.length - (after?.length ?? 0), conversation);
  }
}

export function dropArchive(store: Store, conversation: string): void {
  store.run("DELETE FROM archive WHERE conversation = ?", conversation);
}

function blocksOf(store: Store, conversation: string): number[] {
  return store.column("SELECT seq FROM archive WHERE conversation = ? ORDER BY seq", conversation);
}

function blockAt(store: Store, seq: number): Uint8Array | undefined {
  return store.value("SELECT zstd FROM archive WHERE seq = ?", seq);
}

function pack(rows: KeptRow[]): Uint8Array {
  return Bun.zstdCompressSync(rows.map(({ owners, json }) => `${owners.join(" ")}\t${json}`).join("\n"));
}

function unpack(block: Uint8Array | undefined): KeptRow[] {
  return (block ? Bun.zstdDecompressSync(block).toString().split("\n") : []).map((line) => {
    const tab = line.indexOf("\t");
    return { owners: line.slice(0, tab).split(" "), json: line.slice(tab + 1) };
  });
}
