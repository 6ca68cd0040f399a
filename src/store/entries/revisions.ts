import { UserError } from "../../base/errors.ts";
import { contentHash, randomId, shortId } from "../../base/ids.ts";
import { readMeta } from "../db/meta.ts";
import type { Store } from "../db/store.ts";
import { type Content, contentOf, type Entry } from "./entry.ts";

export interface Revision {
  id: string;
  number: number;
  parents: string[];
  device: string;
  /** What was done: `create`, `revise`, `pin`, `archive` and so on. */
  action: string;
  author: string | null;
  created_at: number;
  content: Content;
}

/** Oldest first. A message has none until it is first changed. */
export function revisionsOf(store: Store, entry: Entry): Revision[] {
  return store
    .all<Omit<Revision, "parents" | "content"> & { parents: string; content: string }>(
      `SELECT id, number, parents, device, action, author, created_at, content
       FROM revisions WHERE entry = ? ORDER BY number`,
      entry.seq,
    )
    .map((row) => ({ ...row, parents: JSON.parse(row.parents), content: JSON.parse(row.content) }));
}

export function latestRevision(store: Store, entry: Entry): { id: string; number: number } | undefined {
  return store.get("SELECT id, number FROM revisions WHERE entry = ? ORDER BY number DESC LIMIT 1", entry.seq);
}

/** The number of the entry's present revision. One that has none gets revision 1 along with its first edit. */
export function revisionOf(store: Store, entry: Entry): number {
  return entry.shared ? versionOfShared(entry) : (latestRevision(store, entry)?.number ?? 1);
}

/** A shared note has no revisions to count. A number made from its content shows just as well that it has changed. */
export function versionOfShared({ kind, text, tags, topic, importance }: Entry): number {
  return 1 + (contentHash(JSON.stringify([kind, text, tags, topic, importance])) % 999_999);
}

/** Records the entry as it now stands. */
export function appendRevision(store: Store, entry: Entry, action: string, author: string | null): void {
  const parent = latestRevision(store, refuseShared(entry));
  insertRevision(store, entry, {
    id: randomId(),
    number: (parent?.number ?? 0) + 1,
    parents: parent ? [parent.id] : [],
    device: readMeta(store, "device") ?? "",
    action,
    author,
    created_at: entry.updated_at,
    content: contentOf(entry),
  });
}

/**
 * Throws for a shared note, which is edited in its file. The error omits the file's name, which would reveal the note's
 * words.
 */
export function refuseShared(entry: Entry): Entry {
  if (!entry.shared) return entry;
  const id = shortId(entry.id);
  throw new UserError(
    `${id} is a shared note, so its file under .moorline/ is the truth, and git has its history. ` +
      `Use \`moorline revise ${id}\` or \`forget\`, or make it private with \`moorline unshare ${id}\`.`,
  );
}

export function insertRevision(store: Store, entry: Entry, revision: Revision): void {
  const { number, id, parents, device, action, author, created_at, content } = revision;
  store.run(
    "INSERT INTO revisions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
    entry.seq,
    number,
    id,
    JSON.stringify(parents),
    device,
    action,
    author,
    created_at,
    JSON.stringify(content),
  );
}
