CREATE TABLE imports (
  seq INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL UNIQUE,
  source TEXT NOT NULL,
  path TEXT NOT NULL,
  started_at INTEGER NOT NULL,
  finished INTEGER NOT NULL DEFAULT 0
);

-- What each batch of an import changed, so that it can be undone. No text is held here.
CREATE TABLE import_batches (
  import INTEGER NOT NULL,
  stored_at INTEGER NOT NULL,
  changes TEXT NOT NULL -- JSON: see src/exchange/import/journal.ts
);

CREATE INDEX import_batches_by_import ON import_batches (import);
