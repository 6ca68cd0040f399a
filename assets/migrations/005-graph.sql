-- Links that someone made. Removing one keeps its row, so that the removal can reach other machines.
CREATE TABLE links (
  source INTEGER NOT NULL,
  target INTEGER NOT NULL,
  type TEXT NOT NULL,
  id TEXT NOT NULL,
  weight REAL NOT NULL,
  removed INTEGER NOT NULL,
  reason TEXT,
  author TEXT,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  PRIMARY KEY (source, target, type)
) WITHOUT ROWID;

CREATE INDEX links_by_target ON links (target);

-- Derived: the notes that the worker found to belong together. `source` is the higher `seq`.
CREATE TABLE auto_links (
  source INTEGER NOT NULL,
  target INTEGER NOT NULL,
  weight REAL NOT NULL,
  signals INTEGER NOT NULL, -- bits: see src/graph/edges.ts
  PRIMARY KEY (source, target)
) WITHOUT ROWID;

CREATE INDEX auto_links_by_target ON auto_links (target, weight);

CREATE TRIGGER links_override_guesses AFTER INSERT ON links BEGIN
  DELETE FROM auto_links WHERE source = max(new.source, new.target) AND target = min(new.source, new.target);
END;

-- Derived: pairs of notes of which one may repeat or replace the other. `first` is the lower `seq`.
CREATE TABLE suspected_conflicts (
  first INTEGER NOT NULL,
  second INTEGER NOT NULL,
  kind TEXT NOT NULL, -- duplicate or replacement
  PRIMARY KEY (first, second)
) WITHOUT ROWID;

CREATE INDEX suspected_conflicts_by_second ON suspected_conflicts (second);
CREATE INDEX entries_by_successor ON entries (superseded_by) WHERE superseded_by IS NOT NULL;

-- A name's `key` says whether two names are the same, and its `words` find it in a sentence: see src/graph/names.ts.
CREATE TABLE facts (
  seq INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL UNIQUE,
  project INTEGER NOT NULL,
  subject TEXT NOT NULL,
  subject_type TEXT,
  subject_key TEXT NOT NULL,
  subject_words TEXT NOT NULL,
  predicate TEXT NOT NULL,
  object TEXT NOT NULL,
  object_type TEXT,
  object_key TEXT NOT NULL,
  object_words TEXT NOT NULL,
  confidence REAL NOT NULL,
  valid_from INTEGER, -- null if unknown
  valid_to INTEGER, -- the first moment at which it no longer held
  entry INTEGER, -- the entry that supports it
  author TEXT,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL
);

-- In the order of a reply, so that a name with a long history costs no more than any other.
CREATE INDEX facts_by_subject ON facts (subject_words, project, ifnull(valid_to, 9e15), valid_from);
CREATE INDEX facts_by_object ON facts (object_words, project, ifnull(valid_to, 9e15), valid_from);
CREATE INDEX facts_by_triple ON facts (subject_key, predicate, object_key);
CREATE INDEX facts_by_entry ON facts (entry) WHERE entry IS NOT NULL;

CREATE TRIGGER facts_follow_places AFTER UPDATE OF project ON places BEGIN
  UPDATE facts SET project = NEW.project WHERE project = OLD.project;
END;

CREATE TRIGGER facts_follow_their_entry AFTER UPDATE OF project ON entries WHEN old.project != new.project BEGIN
  UPDATE facts SET project = new.project WHERE entry = old.seq AND project = old.project;
END;

CREATE TRIGGER facts_leave_tombstones AFTER DELETE ON facts BEGIN
  INSERT OR IGNORE INTO tombstones VALUES (old.id, 0, unixepoch() * 1000);
END;

CREATE TRIGGER guesses_go_with_their_wording AFTER UPDATE OF hash ON entries WHEN old.hash != new.hash BEGIN
  DELETE FROM auto_links WHERE source = old.seq OR target = old.seq;
  DELETE FROM suspected_conflicts WHERE first = old.seq OR second = old.seq;
END;

CREATE TRIGGER graph_goes_with_its_entry AFTER DELETE ON entries WHEN old.kind != 'chunk' BEGIN
  DELETE FROM links WHERE source = old.seq OR target = old.seq;
  DELETE FROM auto_links WHERE source = old.seq OR target = old.seq;
  DELETE FROM suspected_conflicts WHERE first = old.seq OR second = old.seq;
  -- A purge takes the facts with it. An entry that merely expired, or was a copy, leaves them without support.
  DELETE FROM facts WHERE entry = old.seq AND EXISTS (SELECT 1 FROM tombstones WHERE id = old.id);
  UPDATE facts SET entry = NULL WHERE entry = old.seq;
END;
