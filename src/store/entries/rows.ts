import { contentHash, randomId } from "../../base/ids.ts";
import { enqueue, PRIORITY, type Priority } from "../db/jobs.ts";
import type { Store } from "../db/store.ts";
import { type Document, indexDocuments, unindexDocuments } from "../indexes/keyword-index.ts";
import { shelfFor } from "../indexes/shelves.ts";
import { dropSigns, dropUnusedVectors } from "../indexes/vectors.ts";
import { recordWrittenIn } from "../projects/written-in.ts";
import {
  DEFAULT_IMPORTANCE,
  type Draft,
  type Entry,
  type EntryRow,
  embeddedText,
  fromRow,
  groupOf,
  isAuthored,
  keywordText,
} from "./entry.ts";

// The only code that writes to `entries`, so that the keyword index and the embedding queue cannot fall behind.
// Each function takes a list and must run in a transaction: FTS5 is much faster when its rows come together.

/** The job that brings the worker's vectors in line with one entry, or with its absence. */
export const EMBED_JOB = "embed";

const COLUMNS = [
  "id",
  "project",
  "shelf",
  "hash",
  "kind",
  "state",
  "superseded_by",
  "pinned",
  "importance",
  "topic",
  "key",
  "author",
  "source",
  "session",
  "speaker",
  "branch",
  "git_commit",
  "shared",
  "created_at",
  "updated_at",
  "text",
  "verify",
] as const;
const PLACEHOLDERS = `(${COLUMNS.map(() => "?").join(", ")}, ?)`;
const INSERT = `INSERT INTO entries (${COLUMNS.join(", ")}, tags) VALUES ${PLACEHOLDERS}`;
const UPDATE = `UPDATE entries SET (${COLUMNS.join(", ")}, tags) = ${PLACEHOLDERS} WHERE seq = ?`;
/** Every column that may hold the `seq` of a message. */
const SEQ_COLUMNS = `SELECT owner.name, 'entry' FROM sqlite_master AS owner, pragma_table_info(owner.name) AS field
                     WHERE owner.type = 'table' AND field.name = 'entry'
                     UNION ALL VALUES ('entries', 'seq'), ('links', 'source'), ('links', 'target'), ('distilled', 'last_message')`;

export function hashOf(entry: Parameters<typeof embeddedText>[0]): number {
  return contentHash(embeddedText(entry));
}

/** `priority` lets a bulk import queue its notes behind what is saved meanwhile. */
export function insertEntries(store: Store, drafts: Draft[], priority?: Priority): Entry[] {
  const entries = drafts.map((draft) => {
    const entry = shelved(store, completed(draft));
    entry.seq = store.run(INSERT, ...valuesOf(entry)).seq;
    queueEmbedding(store, entry, priority);
    return entry;
  });
  indexDocuments(store, entries.map(documentOf));
  recordPlaces(store, entries, "made");
  return entries;
}

export function updateEntries(store: Store, changes: { before: Entry; after: Entry }[]): Entry[] {
  const settled = changes.map(({ before, after }) => ({ before, after: shelved(store, after) }));
  for (const { before, after } of settled) {
    store.run(UPDATE, ...valuesOf(after), after.seq);
    if (after.hash !== before.hash) dropVectors(store, before);
    if (after.hash !== before.hash || after.shelf !== before.shelf) queueEmbedding(store, after);
  }
  const reworded = settled.filter(({ before, after }) => !Bun.deepEquals(documentOf(before), documentOf(after)));
  unindexDocuments(
    store,
    reworded.map(({ before }) => documentOf(before)),
  );
  indexDocuments(
    store,
    reworded.map(({ after }) => documentOf(after)),
  );
  recordPlaces(
    store,
    settled.flatMap(({ before, after }) => (before.hash === after.hash ? [] : after)),
    "repeated",
  );
  return settled.map(({ after }) => after);
}

/** Gives entries the next numbers in `seq`, in this order. Their ids stay, and what refers to them follows. */
export function renumberEntries(store: Store, entries: Entry[]): void {
  if (entries.length === 0) return;
  const last = store.value<number>("SELECT seq FROM sqlite_sequence WHERE name = 'entries'") ?? 0;
  const moved = entries.map((entry, index) => ({ ...entry, seq: last + 1 + index }));
  store.run("UPDATE sqlite_sequence SET seq = ? WHERE name = 'entries'", last + moved.length);
  const olds = JSON.stringify(entries.map(({ seq }) => seq));
  for (const [table, column] of store.rows<[string, string]>(SEQ_COLUMNS)) {
    store.run(
      `UPDATE ${table} SET ${column} = ? + old.key FROM json_each(?) AS old WHERE ${table}.${column} = old.value`,
      last + 1,
      olds,
    );
  }
  unindexDocuments(store, entries.map(documentOf));
  indexDocuments(store, moved.map(documentOf));
  for (const entry of [...entries, ...moved]) queueEmbedding(store, entry);
}

/** Leaves no tombstone: for caches, and as a step of a purge. */
export function deleteEntries(store: Store, entries: Entry[]): void {
  for (const entry of entries) {
    store.run("DELETE FROM entries WHERE seq = ?", entry.seq);
    store.run("DELETE FROM revisions WHERE entry = ?", entry.seq);
    dropVectors(store, entry);
    queueEmbedding(store, entry);
  }
  unindexDocuments(store, entries.map(documentOf));
}

/** Builds the keyword index anew, for rows that came without one. */
export function reindexKeywords(store: Store): void {
  store.db.run("INSERT INTO keywords (keywords) VALUES ('delete-all'); UPDATE shelves SET entries = 0, terms = 0");
  for (let last: number | undefined = 0; last !== undefined; ) {
    const rows: EntryRow[] = store.all("SELECT * FROM entries WHERE seq > ? ORDER BY seq LIMIT 500", last);
    indexDocuments(store, rows.map(fromRow).map(documentOf));
    last = rows.at(-1)?.seq;
  }
}

/** Queues every entry for embedding, after a change of model. */
export function queueEveryEmbedding(store: Store): void {
  store.run(
    `INSERT OR REPLACE INTO jobs (kind, target, priority)
     SELECT ?, seq, ? FROM entries ORDER BY kind IN ('message', 'chunk'), seq DESC`,
    EMBED_JOB,
    PRIORITY.bulk,
  );
}

/**
 * Records the place that entries were written in. Chunks and shared notes need none, as they follow their worktree in a
 * split, and a recorded conversation's entries follow the conversation.
 */
function recordPlaces(store: Store, entries: Entry[], how: "made" | "repeated"): void {
  const own = entries.filter(({ kind, shared }) => kind !== "chunk" && !shared);
  for (const [session, group] of Map.groupBy(own, (entry) => entry.session)) {
    if (session && store.value("SELECT 1 FROM conversations WHERE id = ?", session)) continue;
    for (const entry of group) recordWrittenIn(store, entry, how);
  }
}

function dropVectors(store: Store, { seq, hash }: Entry): void {
  dropSigns(store, seq);
  dropUnusedVectors(store, hash);
}

function queueEmbedding(store: Store, { seq, kind }: Entry, priority?: Priority): void {
  enqueue(store, EMBED_JOB, String(seq), priority ?? (isAuthored(kind) ? PRIORITY.authored : PRIORITY.bulk));
}

function completed(draft: Draft): Entry {
  const created_at = draft.created_at ?? Date.now();
  return {
    seq: 0,
    shelf: 0,
    hash: 0,
    id: draft.id ?? randomId(),
    project: draft.project,
    kind: draft.kind,
    text: draft.text,
    tags: draft.tags ?? [],
    topic: draft.topic ?? null,
    importance: draft.importance ?? DEFAULT_IMPORTANCE,
    pinned: draft.pinned ?? false,
    state: draft.state ?? "active",
    superseded_by: draft.superseded_by ?? null,
    verify: draft.verify ?? null,
    key: draft.key ?? null,
    author: draft.author ?? null,
    source: draft.source ?? null,
    session: draft.session ?? null,
    speaker: draft.speaker ?? null,
    branch: draft.branch ?? null,
    git_commit: draft.git_commit ?? null,
    shared: draft.shared ?? null,
    created_at,
    updated_at: draft.updated_at ?? created_at,
  };
}

function shelved(store: Store, entry: Entry): Entry {
  const shelf = shelfFor(store, entry.project, groupOf(entry.kind), entry.state !== "active");
  return { ...entry, shelf, hash: hashOf(entry) };
}

function valuesOf(entry: Entry): (string | number | boolean | null)[] {
  return [...COLUMNS.map((column) => entry[column]), JSON.stringify(entry.tags)];
}

function documentOf(entry: Entry): Document {
  return { seq: entry.seq, shelf: entry.shelf, text: keywordText(entry) };
}
