-- What the daily cap counts. It is apart from `responses`, which can be turned off or trimmed.
CREATE TABLE llm_days (
  day TEXT PRIMARY KEY, -- in local time
  tokens INTEGER NOT NULL
) WITHOUT ROWID;

-- A hash of what a model last read for a page, or for an audit of a note, so that it is not paid for twice.
CREATE TABLE llm_readings (
  entry INTEGER NOT NULL,
  purpose TEXT NOT NULL, -- page or audit
  digest INTEGER NOT NULL,
  PRIMARY KEY (entry, purpose)
) WITHOUT ROWID;

-- What an audit held against a note. A closed one stays, so that the next audit cannot raise it again.
CREATE TABLE findings (
  id TEXT PRIMARY KEY,
  entry INTEGER NOT NULL,
  quote TEXT NOT NULL,
  problem TEXT NOT NULL,
  model TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  closed_by TEXT
) WITHOUT ROWID;

CREATE INDEX findings_by_entry ON findings (entry);

CREATE TABLE conflict_opinions (
  older INTEGER NOT NULL,
  newer INTEGER NOT NULL,
  verdict TEXT NOT NULL,
  reason TEXT NOT NULL,
  PRIMARY KEY (older, newer)
) WITHOUT ROWID;

-- How far a model has read each conversation.
CREATE TABLE distilled (
  conversation TEXT PRIMARY KEY,
  last_message INTEGER NOT NULL
) WITHOUT ROWID;

-- Notes that a model drew from a conversation. They are no part of memory until someone accepts them.
CREATE TABLE proposals (
  id TEXT PRIMARY KEY, -- derived from the text, so that a settled one is not proposed again
  conversation TEXT NOT NULL,
  kind TEXT NOT NULL,
  text TEXT, -- null once settled
  created_at INTEGER NOT NULL
) WITHOUT ROWID;

CREATE INDEX proposals_by_conversation ON proposals (conversation);

-- The runs of `consolidate`. The JSON is described in src/consolidate/runs.ts.
CREATE TABLE consolidations (
  seq INTEGER PRIMARY KEY,
  project INTEGER NOT NULL,
  at INTEGER NOT NULL,
  plan TEXT, -- null once applied or outdated
  open TEXT NOT NULL,
  applied TEXT -- null until applied, and once undone
);

CREATE TRIGGER opinions_go_with_their_wording AFTER UPDATE OF hash ON entries WHEN old.hash != new.hash BEGIN
  DELETE FROM conflict_opinions WHERE old.seq IN (older, newer);
END;

CREATE TRIGGER opinions_go_with_their_entry AFTER DELETE ON entries WHEN old.kind NOT IN ('chunk', 'message') BEGIN
  DELETE FROM llm_readings WHERE entry = old.seq;
  DELETE FROM findings WHERE entry = old.seq;
  DELETE FROM conflict_opinions WHERE old.seq IN (older, newer);
  UPDATE consolidations SET plan = NULL WHERE plan IS NOT NULL;
END;

-- A proposal may repeat any message of its conversation.
CREATE TRIGGER proposals_go_with_a_forgotten_message AFTER UPDATE OF state ON entries
WHEN new.kind = 'message' AND new.state = 'archived' BEGIN
  DELETE FROM proposals WHERE conversation = new.session AND text IS NOT NULL;
END;

CREATE TRIGGER proposals_go_with_a_deleted_message AFTER DELETE ON entries WHEN old.kind = 'message' BEGIN
  DELETE FROM proposals WHERE conversation = old.session AND text IS NOT NULL;
END;
