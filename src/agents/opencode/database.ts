// OpenCode's database. It also has tables of credentials, so every query names the tables that it reads.
import type { Database } from "bun:sqlite";
import type { TranscriptStats } from "../profile.ts";
import { openDatabase } from "../transcripts/database.ts";

/** Each version's tables. Version 2 goes first, since a migrated file has a conversation in both forms. */
const LAYOUTS = [
  { version: 2, sessions: "session_v2", messages: "session_message", texts: "session_message" },
  { version: 1, sessions: "session", messages: "message", texts: "part" },
] as const;

export interface Session {
  layout: 1 | 2;
  directory: string;
  parent_id: string | null;
  time_created: number;
  has_messages: 0 | 1;
  /** JSON. Early releases lack the column. */
  permission?: string | null;
}

function layoutsOf(database: Database): (typeof LAYOUTS)[number][] {
  const tables = database.query("SELECT name FROM sqlite_master WHERE type = 'table'").values().flat();
  return LAYOUTS.filter(({ sessions, messages, texts }) =>
    [sessions, messages, texts].every((name) => tables.includes(name)),
  );
}

export function sessionIn(database: Database, id: string): Session | undefined {
  for (const { version, sessions, messages } of layoutsOf(database)) {
    const sql = `SELECT ${version} AS layout, *,
                 EXISTS (SELECT 1 FROM ${messages} WHERE session_id = ?1) AS has_messages FROM ${sessions} WHERE id = ?1`;
    const session = database.query<Session, [string]>(sql).get(id);
    if (session) return session;
  }
  return undefined;
}

export function conversationsIn(file: string, id?: string): (TranscriptStats & { id: string })[] {
  using database = openDatabase(file);
  const found = new Map<string, TranscriptStats & { id: string }>();
  for (const { sessions, messages, texts } of layoutsOf(database)) {
    const sql = `SELECT id, (SELECT total(length(data)) FROM ${texts} WHERE session_id = own.id) AS size,
                   coalesce((SELECT max(time_updated) FROM ${messages} WHERE session_id = own.id), time_created) AS mtimeMs
                   FROM ${sessions} AS own WHERE ${id ? "id = ?" : "? IS NULL"}`;
    for (const row of database.query<TranscriptStats & { id: string }, [string | null]>(sql).all(id ?? null)) {
      found.getOrInsert(row.id, row);
    }
  }
  return [...found.values()];
}
