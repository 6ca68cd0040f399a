import { existsSync, statSync } from "node:fs";
import { UserError } from "../../base/errors.ts";
import { quoted } from "../../base/text.ts";
import { MIN_PREFIX_CHARS } from "../../store/db/prefix.ts";
import type { Store } from "../../store/db/store.ts";
import { locateCheckout, placePathOf } from "../../store/projects/checkout.ts";
import { recordWrittenIn } from "../../store/projects/written-in.ts";

/** What is said in a run without a person ranks below their own work. */
export const SCRIPTED_IMPORTANCE = 2;
/** Codex's ids begin with a timestamp, so a shorter prefix would be the same for conversations of the same minute. */
export const SHOWN_ID_CHARS = 13;

/** The columns are explained in the migration. */
export interface ConversationRow {
  id: string;
  client: string;
  project: number;
  root: string;
  parent: string | null;
  origin: string | null;
  branch: string | null;
  path: string | null;
  is_open: 0 | 1;
  seen_at: number;
  first_at: number | null;
  last_at: number;
  expired_at: number;
  bytes: number;
  ledger: string | null;
  is_scripted: 0 | 1;
}

export type NewConversation = Pick<ConversationRow, "id" | "client" | "project" | "root" | "parent">;

export function conversationById(store: Store, id: string): ConversationRow | undefined {
  return store.get("SELECT * FROM conversations WHERE id = ?", id);
}

export function ensureConversation(store: Store, wanted: NewConversation): ConversationRow {
  const { id, client, project, root, parent } = wanted;
  const sql = "INSERT OR IGNORE INTO conversations (id, client, project, root, parent) VALUES (?, ?, ?, ?, ?)";
  const isNew = store.run(sql, id, client, project, root, parent).changes > 0;
  if (isNew && existsSync(`${root}/`)) recordWrittenIn(store, wanted, "made", placePathOf(locateCheckout(root)));
  return conversationById(store, id) as ConversationRow;
}

/** The conversation with this id or unambiguous prefix. */
export function findConversation(store: Store, given: string): ConversationRow | undefined {
  const prefix = given.trim();
  const sql = "SELECT * FROM conversations WHERE id >= ?1 AND id < ?1 || '~' ORDER BY id LIMIT 2";
  const [first, rival] = store.all<ConversationRow>(sql, prefix);
  if (first?.id === prefix) return first;
  if (prefix.length < MIN_PREFIX_CHARS) return undefined;
  if (!first || !rival) return first;
  throw new UserError(
    `${quoted(prefix)} starts several conversations, such as ${first.id} and ${rival.id}. Give more of it.`,
  );
}

export function requireConversation(store: Store, given: string): ConversationRow {
  const conversation = findConversation(store, given);
  if (conversation) return conversation;
  throw new UserError(`No conversation has the id ${quoted(given)}. See \`moorline sessions\`.`);
}

/** A conversation and its subagents, however deeply nested. */
export function familyOf(store: Store, id: string): string[] {
  const sql = `WITH RECURSIVE family (id) AS (
                 SELECT ? UNION SELECT conversations.id FROM family JOIN conversations ON parent = family.id
               ) SELECT id FROM family`;
  return store.column(sql, id);
}

/** A conversation, then its parent, up to the one that the user is in. */
export function lineageOf(store: Store, id: string): string[] {
  const sql = `WITH RECURSIVE lineage (id) AS (
                 SELECT ? UNION SELECT parent FROM lineage JOIN conversations USING (id) WHERE parent IS NOT NULL
               ) SELECT id FROM lineage`;
  return store.column(sql, id);
}

/** Whether a conversation is open and was recently active. A client that crashes never reports the end. */
export function isRunning({ is_open, seen_at, path }: ConversationRow, runningMinutes: number): boolean {
  if (!is_open) return false;
  // A long turn fires no hook, but its transcript grows.
  const writtenAt = path && existsSync(path) ? statSync(path).mtimeMs : 0;
  return Date.now() - Math.max(seen_at, writtenAt) < runningMinutes * 60_000;
}
