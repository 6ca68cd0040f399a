-- What one wording of a note cited, as it stood when that was saved or confirmed. Authored: it cannot be rebuilt.
CREATE TABLE anchors (
  entry INTEGER NOT NULL,
  hash INTEGER NOT NULL, -- the entry's at the time, so that an edit by any door leaves the new text unanchored
  branch TEXT,
  git_commit TEXT,
  anchored_at INTEGER NOT NULL,
  claims TEXT NOT NULL, -- JSON: see src/verify/anchors.ts
  PRIMARY KEY (entry, hash)
) WITHOUT ROWID;

CREATE TABLE cited_paths (
  entry INTEGER NOT NULL,
  hash INTEGER NOT NULL,
  path TEXT NOT NULL, -- from the project's root
  PRIMARY KEY (entry, hash, path)
) WITHOUT ROWID;

CREATE INDEX cited_paths_by_path ON cited_paths (path);

-- Derived: a verdict that took the parser or git to reach, and the state of the files that it rests on.
CREATE TABLE verdict_cache (
  entry INTEGER NOT NULL,
  root TEXT NOT NULL,
  value TEXT NOT NULL, -- JSON: see src/verify/verdict-cache.ts
  PRIMARY KEY (entry, root)
) WITHOUT ROWID;

-- A note that is imported without a date gets the present one. That says nothing of the code that it was written
-- about, so it must not be anchored at today's commit, whichever importer brought it.
CREATE TRIGGER undated_notes_stay_unchecked AFTER INSERT ON entries
WHEN new.kind NOT IN ('chunk', 'message', 'diary') AND new.git_commit IS NULL AND new.created_at / 1000 >= unixepoch() - 5
BEGIN
  INSERT INTO anchors VALUES (new.seq, new.hash, NULL, NULL, new.created_at, '[]');
END;

CREATE TRIGGER claims_go_with_their_entry AFTER DELETE ON entries WHEN old.kind != 'chunk' BEGIN
  DELETE FROM anchors WHERE entry = old.seq;
  DELETE FROM cited_paths WHERE entry = old.seq;
  DELETE FROM verdict_cache WHERE entry = old.seq;
END;
