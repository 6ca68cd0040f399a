// The editor's database. It also holds the account's tokens, so every query names the keys that it reads.
import type { Database } from "bun:sqlite";
import type { TranscriptStats } from "../profile.ts";
import { openDatabase } from "../transcripts/database.ts";

const PREFIX = "composerData:";

export function hasConversations(database: Database): boolean {
  return database.query("SELECT 1 FROM sqlite_master WHERE name = 'cursorDiskKV'").get() !== null;
}

export function conversationsInDatabase(file: string, id?: string): (TranscriptStats & { id: string })[] {
  // The file can take gigabytes, so messages are counted in the index of keys rather than measured.
  const sql = `SELECT id, length(json) + bubbles AS size, coalesce(json ->> 'lastUpdatedAt', json ->> 'createdAt', 0) + 0 AS mtimeMs
    FROM (SELECT id, json, (SELECT count(*) FROM cursorDiskKV
                            WHERE key > 'bubbleId:' || id || ':' AND key < 'bubbleId:' || id || ';') AS bubbles
          FROM (SELECT substr(key, ${PREFIX.length + 1}) AS id, CAST(value AS TEXT) AS json FROM cursorDiskKV WHERE key BETWEEN ? AND ?))
    WHERE CASE WHEN json_valid(json) THEN bubbles > 0 OR json_array_length(json, '$.conversation') > 0 END
      AND id NOT GLOB '*[/#]*'`;
  using database = openDatabase(file);
  const query = hasConversations(database) && database.query<TranscriptStats & { id: string }, string[]>(sql);
  return query ? query.all(PREFIX + (id ?? ""), PREFIX + (id ?? "~")) : [];
}
