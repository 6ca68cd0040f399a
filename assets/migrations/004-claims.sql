-- What a note cites, as it stood when the note was saved or confirmed. Authored: it cannot be rebuilt.
CREATE TABLE claims (
  entry INTEGER NOT NULL,
  project INTEGER NOT NULL, -- whose files it was read from, which matters for a global note
  path TEXT NOT NULL, -- from the project's root
  claim TEXT NOT NULL -- JSON: see src/verify/claims.ts
);

CREATE INDEX claims_by_entry ON claims (entry);
CREATE INDEX claims_by_path ON claims (path);

-- When and where a note's claims were read. A note without a row has never been anchored.
CREATE TABLE anchors (
  entry INTEGER PRIMARY KEY,
  hash INTEGER NOT NULL, -- the entry's, so that an edit by any door shows the claims to be out of date
  project INTEGER NOT NULL,
  branch TEXT,
  git_commit TEXT,
  anchored_at INTEGER NOT NULL
);

-- Derived: what the parser or a search of the tree said about some content, by a hash of both.
CREATE TABLE check_cache (
  key INTEGER PRIMARY KEY,
  used_at INTEGER NOT NULL,
  value TEXT NOT NULL
);

CREATE TRIGGER claims_go_with_their_entry AFTER DELETE ON entries WHEN old.kind != 'chunk' BEGIN
  DELETE FROM claims WHERE entry = old.seq;
  DELETE FROM anchors WHERE entry = old.seq;
  DELETE FROM check_cache;
END;
