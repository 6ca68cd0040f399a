// The SQLite files that mem0's libraries keep: three kinds of vector store, and two of history.
import type { EntryRecord, Unit, Warn } from "../../import-record.ts";
import type { ForeignDatabase } from "../../reading/database.ts";
import { Fields } from "../../reading/fields.ts";
import { pickledData } from "../../reading/pickle.ts";
import type { Memories } from "./memories.ts";

interface Backend {
  holds(db: ForeignDatabase): boolean;
  read(db: ForeignDatabase, memories: Memories): Iterable<Unit>;
}

const HISTORY_ONLY =
  "mem0's history has no projects, tags or expiry dates, so these are global. " +
  "To keep those, undo this and import its vector store, by default /tmp/qdrant.";

/** A vector store also holds the entities that mem0 found, and a record for its telemetry. Neither has a hash. */
export function fromPayload(id: string | undefined, payload: Fields, memories: Memories, warn: Warn): EntryRecord[] {
  return payload.has("hash") ? memories.records({ ...payload.values, id, memory: payload.text("data") }, warn) : [];
}

const nodeVectors: Backend = {
  holds: (db) => db.has("vectors.payload") && db.has("vectors.vector"),
  read: (db, memories) =>
    db.units("vectors", "id", (row, warn) =>
      fromPayload(row.text("id"), Fields.parse(row.required("payload")), memories, warn),
    ),
};

const qdrant: Backend = {
  holds: (db) =>
    db.has("points.point") &&
    db.all("SELECT 1 FROM points WHERE instr(point, CAST('hash' AS BLOB)) LIMIT 1").length > 0,
  read: (db, memories) =>
    db.units("points", "id", ({ values }, warn) => {
      const bytes = values.point instanceof Uint8Array ? values.point : new Uint8Array();
      const point = new Fields(pickledData(bytes)).child("state").child("__dict__");
      return fromPayload(point.required("id"), point.child("payload"), memories, warn);
    }),
};

const CHROMA_MEMORIES = `SELECT id, embedding_id FROM embeddings
  WHERE (SELECT count(*) FROM embedding_metadata AS meta WHERE meta.id = embeddings.id AND key IN ('hash', 'data')) = 2`;

const chroma: Backend = {
  holds: (db) =>
    db.has("embeddings") && db.has("embedding_metadata") && db.all(`${CHROMA_MEMORIES} LIMIT 1`).length > 0,
  *read(db, memories) {
    const sql =
      "SELECT key, coalesce(string_value, int_value, float_value) AS value FROM embedding_metadata WHERE id = ?";
    for (const row of db.all(`${CHROMA_MEMORIES} ORDER BY id`)) {
      const id = row.text("embedding_id");
      const pairs = db.all(sql, row.number("id") ?? null).map(({ values }) => [values.key, values.value]);
      yield {
        place: { record: id },
        read: (warn) => fromPayload(id, new Fields(Object.fromEntries(pairs)), memories, warn),
      };
    }
  },
};

/** A memory is what its last event left. The times are no guide to their order, as a deletion may have none. */
function history(table: string, text: string, event: string): Backend {
  return {
    holds: (db) => ["memory_id", text, event, "is_deleted"].every((column) => db.has(`${table}.${column}`)),
    *read(db, memories) {
      const sql = `SELECT memory_id AS id, ${text} AS memory, born AS created_at, updated_at FROM ${table}
        JOIN (SELECT min(rowid) AS first, max(rowid) AS last, min(created_at) AS born FROM ${table} GROUP BY memory_id)
          ON ${table}.rowid = last
        WHERE ${event} <> 'DELETE' AND NOT ifnull(is_deleted, 0) ORDER BY first`;
      for (const row of db.all(sql)) {
        const read = (warn: Warn): EntryRecord[] => {
          const records = memories.records(row.values, warn);
          if (records.length > 0) warn(HISTORY_ONLY);
          return records.map((record) => ({ ...record, mirrored: "text" }));
        };
        yield { place: { record: row.text("id") }, read };
      }
    },
  };
}

export const BACKENDS: Backend[] = [
  nodeVectors,
  qdrant,
  chroma,
  history("history", "new_memory", "event"),
  history("memory_history", "new_value", "action"),
];
