-- The index of working trees. All of it is derived from their files.

CREATE TABLE code_trees (
  seq INTEGER PRIMARY KEY AUTOINCREMENT,
  root TEXT NOT NULL UNIQUE,
  project INTEGER NOT NULL
);

-- Merging two projects hands over their places, and the trees go with them.
CREATE TRIGGER code_trees_follow_places AFTER UPDATE OF project ON places BEGIN
  UPDATE code_trees SET project = NEW.project WHERE project = OLD.project;
END;

-- What each tree has at each path: a version, or the reason why its content was skipped.
CREATE TABLE code_files (
  tree INTEGER NOT NULL,
  path TEXT NOT NULL,
  stamp INTEGER NOT NULL, -- a hash of the file's stat, or 0 if that cannot vouch for its content
  version INTEGER,
  skipped TEXT,
  PRIMARY KEY (tree, path)
) WITHOUT ROWID;

CREATE INDEX code_files_by_version ON code_files (version);

-- One content of one path, shared by the trees of a project that have it.
CREATE TABLE code_versions (
  seq INTEGER PRIMARY KEY AUTOINCREMENT,
  hash INTEGER NOT NULL,
  lines INTEGER NOT NULL,
  has_errors INTEGER NOT NULL,
  imports TEXT NOT NULL -- JSON, as written: which files they mean depends on the rest of the tree
);

CREATE TABLE code_symbols (
  version INTEGER NOT NULL,
  position INTEGER NOT NULL,
  name TEXT NOT NULL COLLATE NOCASE,
  qualified_name TEXT NOT NULL,
  kind TEXT NOT NULL,
  start_line INTEGER NOT NULL,
  end_line INTEGER NOT NULL,
  signature TEXT NOT NULL,
  PRIMARY KEY (version, start_line, position)
) WITHOUT ROWID;

CREATE INDEX code_symbols_by_name ON code_symbols (name);

-- A chunk's lines belong to the version, so that an edit above it leaves its entry and its vectors alone.
CREATE TABLE code_chunks (
  version INTEGER NOT NULL,
  entry INTEGER NOT NULL,
  start_line INTEGER NOT NULL,
  end_line INTEGER NOT NULL,
  PRIMARY KEY (version, entry)
) WITHOUT ROWID;

CREATE INDEX code_chunks_by_entry ON code_chunks (entry);

-- Vectors that outlive their entry for a while, in case a checkout brings its text back.
CREATE TABLE held_vectors (
  hash INTEGER PRIMARY KEY,
  since INTEGER NOT NULL
);
