-- Conversations that hooks or a backfill have met. What was said is in `entries`, whose `session` is the `id` here.
CREATE TABLE conversations (
  id TEXT PRIMARY KEY, -- the client's own
  client TEXT NOT NULL,
  project INTEGER NOT NULL,
  root TEXT NOT NULL, -- the worktree, or the folder if that is gone
  parent TEXT, -- set for a subagent
  origin TEXT, -- the conversation whose turns this one began with
  branch TEXT,
  path TEXT, -- the transcript, as a hook named it
  is_open INTEGER NOT NULL DEFAULT 0, -- hooks saw it begin, and have not seen it end
  seen_at INTEGER NOT NULL DEFAULT 0, -- its latest hook
  first_at INTEGER, -- the span of what is recorded
  last_at INTEGER NOT NULL DEFAULT 0,
  expired_at INTEGER NOT NULL DEFAULT 0, -- retention has removed everything up to this time
  bytes INTEGER NOT NULL DEFAULT 0, -- of its messages and its archive
  ledger TEXT -- JSON: what its diary entry is rendered from
);

CREATE INDEX conversations_by_project ON conversations (project, last_at);
CREATE INDEX conversations_by_parent ON conversations (parent) WHERE parent IS NOT NULL;
CREATE INDEX conversations_by_origin ON conversations (origin) WHERE origin IS NOT NULL;

-- How far each transcript has been read.
CREATE TABLE transcripts (
  key TEXT PRIMARY KEY,
  conversation TEXT NOT NULL,
  cursor TEXT, -- JSON
  stamp TEXT, -- its size and time when it was last read to its end
  unknown_path TEXT -- set while its format is one that we cannot read
);

CREATE INDEX transcripts_by_conversation ON transcripts (conversation);

-- Redacted transcript rows, a block at a time. Each line is the ids of the entries that it holds, a tab and JSON.
CREATE TABLE archive (
  seq INTEGER PRIMARY KEY,
  conversation TEXT NOT NULL,
  zstd BLOB NOT NULL
);

CREATE INDEX archive_by_conversation ON archive (conversation);

-- What hooks gave to a conversation. It holds no text, so a purge has only to remove the row.
CREATE TABLE injections (
  conversation TEXT NOT NULL,
  at INTEGER NOT NULL,
  event TEXT NOT NULL,
  entry INTEGER NOT NULL,
  position INTEGER NOT NULL,
  PRIMARY KEY (conversation, at, event, entry)
) WITHOUT ROWID;

CREATE INDEX injections_by_entry ON injections (entry);

CREATE TRIGGER injections_follow_entries AFTER DELETE ON entries BEGIN
  DELETE FROM injections WHERE entry = OLD.seq;
END;

-- Stretches of time that are never recorded, by hooks or by a later backfill.
CREATE TABLE exclusions (
  scope TEXT NOT NULL, -- everything, project or conversation
  target TEXT NOT NULL, -- empty, the project's `seq` or the conversation's `id`
  reason TEXT NOT NULL, -- `pause` lasts until `resume`; `off` is what hooks saw of a pause or of MOORLINE_DISABLE
  since INTEGER NOT NULL,
  until INTEGER,
  PRIMARY KEY (scope, target, reason, since)
) WITHOUT ROWID;

-- A fork copies turns into another conversation, where only their prompt's id still marks them as excluded.
CREATE TABLE excluded_prompts (id TEXT PRIMARY KEY) WITHOUT ROWID;

-- Diary entries share a shelf with the far more numerous messages.
CREATE INDEX entries_in_diary ON entries (project, updated_at) WHERE kind = 'diary';
