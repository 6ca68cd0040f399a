-- Times are milliseconds since 1970. `id` is unique across machines; `seq` is this store's own row number.
-- Everything here must run on SQLite 3.39, which is what older versions of macOS ship.

CREATE TABLE meta (
  key TEXT PRIMARY KEY,
  value TEXT NOT NULL
) WITHOUT ROWID;

INSERT INTO meta VALUES ('device', lower(hex(randomblob(12))));

CREATE TABLE projects (
  seq INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL UNIQUE,
  name TEXT NOT NULL UNIQUE
);

-- Where a project lives on this machine: git's common directory, or a folder outside git.
CREATE TABLE places (
  path TEXT PRIMARY KEY,
  project INTEGER NOT NULL,
  inode TEXT NOT NULL, -- tells a moved folder from a new one at the same path
  stamp TEXT NOT NULL -- changes when the aliases need reading again
) WITHOUT ROWID;

CREATE TABLE project_aliases (
  value TEXT NOT NULL,
  kind TEXT NOT NULL, -- origin, remote or root-commit
  project INTEGER NOT NULL,
  PRIMARY KEY (value, kind, project)
) WITHOUT ROWID;

CREATE TABLE entries (
  seq INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL UNIQUE,
  project INTEGER NOT NULL, -- 0 is global
  shelf INTEGER NOT NULL,
  hash INTEGER NOT NULL, -- of the text as it is embedded
  kind TEXT NOT NULL,
  state TEXT NOT NULL, -- active, superseded or archived
  superseded_by TEXT,
  pinned INTEGER NOT NULL,
  importance INTEGER NOT NULL,
  tags TEXT NOT NULL, -- a JSON array
  topic TEXT,
  key TEXT,
  author TEXT,
  source TEXT,
  session TEXT,
  speaker TEXT,
  branch TEXT,
  git_commit TEXT,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  text TEXT NOT NULL -- last, so that reading the other columns skips its overflow pages
);

CREATE INDEX entries_by_shelf ON entries (shelf, created_at);
CREATE INDEX entries_by_hash ON entries (hash);
CREATE INDEX entries_by_key ON entries (project, key) WHERE key IS NOT NULL;
CREATE INDEX entries_by_session ON entries (session) WHERE session IS NOT NULL;
CREATE INDEX entries_pinned ON entries (shelf) WHERE pinned;

CREATE TABLE revisions (
  entry INTEGER NOT NULL,
  number INTEGER NOT NULL,
  id TEXT NOT NULL,
  parents TEXT NOT NULL, -- a JSON array of revision ids
  device TEXT NOT NULL,
  action TEXT NOT NULL,
  author TEXT,
  created_at INTEGER NOT NULL,
  content TEXT NOT NULL, -- JSON: every field of the entry that an edit can change
  PRIMARY KEY (entry, number)
);

-- What was purged, so that no import brings it back.
CREATE TABLE tombstones (
  id TEXT NOT NULL,
  hash INTEGER NOT NULL,
  purged_at INTEGER NOT NULL,
  PRIMARY KEY (id, hash)
) WITHOUT ROWID;

CREATE INDEX tombstones_by_hash ON tombstones (hash);

CREATE TABLE jobs (
  seq INTEGER PRIMARY KEY AUTOINCREMENT,
  kind TEXT NOT NULL,
  target TEXT NOT NULL,
  priority INTEGER NOT NULL,
  payload TEXT,
  attempts INTEGER NOT NULL DEFAULT 0,
  error TEXT,
  UNIQUE (kind, target)
);

CREATE INDEX jobs_in_order ON jobs (priority);

-- The rest is derived, and can be rebuilt from the entries.

CREATE TABLE shelves (
  seq INTEGER PRIMARY KEY AUTOINCREMENT,
  project INTEGER NOT NULL,
  grouping TEXT NOT NULL,
  retired INTEGER NOT NULL,
  entries INTEGER NOT NULL DEFAULT 0,
  terms INTEGER NOT NULL DEFAULT 0,
  UNIQUE (project, grouping, retired)
);

CREATE VIRTUAL TABLE keywords USING fts5 (terms, content = '', columnsize = 0, tokenize = "ascii tokenchars '@+#'");
CREATE VIRTUAL TABLE keyword_postings USING fts5vocab (keywords, instance);

CREATE TABLE vectors (
  hash INTEGER NOT NULL,
  model TEXT NOT NULL,
  data BLOB NOT NULL,
  PRIMARY KEY (hash, model)
);
