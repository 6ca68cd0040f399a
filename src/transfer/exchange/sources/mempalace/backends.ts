import type { ForeignDatabase } from "../../reading/database.ts";
import { Fields } from "../../reading/fields.ts";

/** The other collection, `mempalace_closets`, is an index derived from this one. */
const DRAWERS = "mempalace_drawers";
const ADD = 0;
const DELETE = 3;

export const TEXT = "chroma:document";

/** The stored pieces by id, oldest first. Each is fetched on demand, so a running MemPalace is never locked out for long. */
export type Pieces = Map<string, () => Fields>;

export const BACKENDS = [
  { file: "chroma.sqlite3", schema: ["collections", "segments", "embedding_metadata"], pieces: chromaPieces },
  { file: "sqlite_exact.sqlite3", schema: ["collections", "documents.metadata_json"], pieces: exactPieces },
];

export function hasDrawers(db: ForeignDatabase): boolean {
  return db.all("SELECT 1 FROM collections WHERE name = ?", DRAWERS).length > 0;
}

/** The vector folders beside the file are often corrupt, and are not needed. */
function chromaPieces(db: ForeignDatabase): Pieces {
  const rows = db.all(
    `SELECT embeddings.id, embedding_id FROM embeddings
     JOIN segments ON segments.id = segment_id JOIN collections ON collections.id = segments.collection
     WHERE scope = 'METADATA' AND collections.name = ? ORDER BY embeddings.id`,
    DRAWERS,
  );
  const fetch = (id: number | undefined): Fields => {
    const sql =
      "SELECT key, coalesce(string_value, int_value, float_value) AS value FROM embedding_metadata WHERE id = ?";
    return new Fields(Object.fromEntries(db.all(sql, id ?? null).map(({ values }) => [values.key, values.value])));
  };
  const pieces: Pieces = new Map(rows.map((row) => [row.required("embedding_id"), () => fetch(row.number("id"))]));
  if (db.has("embeddings_queue")) replayQueue(db, pieces);
  return pieces;
}

/** In a damaged store, accepted writes may be in the queue alone. Replaying those that were applied changes nothing. */
function replayQueue(db: ForeignDatabase, pieces: Pieces): void {
  const writes = db.all(
    `SELECT seq_id, operation, queue.id FROM embeddings_queue AS queue
     JOIN collections ON topic LIKE '%/' || collections.id WHERE collections.name = ? ORDER BY seq_id`,
    DRAWERS,
  );
  for (const write of writes) {
    const id = write.required("id");
    const operation = write.number("operation");
    const before = pieces.get(id);
    const after = (): Fields => {
      const [row] = db.all("SELECT metadata FROM embeddings_queue WHERE seq_id = ?", write.number("seq_id") ?? null);
      return new Fields({ ...before?.().values, ...Fields.parse(row?.text("metadata") ?? "{}").values });
    };
    if (operation === DELETE) pieces.delete(id);
    else if (operation !== ADD || !before) pieces.set(id, after);
  }
}

function exactPieces(db: ForeignDatabase): Pieces {
  const ofDrawers = "collection_id = (SELECT id FROM collections WHERE name = ?)";
  const fetch = (id: string): Fields => {
    const [row] = db.all(`SELECT document, metadata_json FROM documents WHERE ${ofDrawers} AND id = ?`, DRAWERS, id);
    return new Fields({ ...Fields.parse(row?.text("metadata_json") ?? "{}").values, [TEXT]: row?.text("document") });
  };
  const ids = db
    .all(`SELECT id FROM documents WHERE ${ofDrawers} ORDER BY rowid`, DRAWERS)
    .map((row) => row.required("id"));
  return new Map(ids.map((id) => [id, () => fetch(id)]));
}
