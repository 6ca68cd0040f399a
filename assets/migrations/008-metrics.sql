-- Counts, times and labels for `report`. No table here holds a prompt, a query or a note's text.
-- `task` and `phase` are stamped when a row is written.

-- One response of a language model. The four kinds of token do not overlap.
CREATE TABLE responses (
  id INTEGER PRIMARY KEY, -- a hash of the provider's id, so that a copy in a fork is counted once
  at INTEGER NOT NULL,
  project INTEGER NOT NULL,
  conversation TEXT,
  task TEXT,
  phase TEXT,
  paused INTEGER NOT NULL,
  client TEXT NOT NULL, -- who asked the model
  model TEXT NOT NULL,
  input INTEGER NOT NULL,
  output INTEGER NOT NULL,
  cache_read INTEGER NOT NULL,
  cache_write INTEGER NOT NULL,
  cache_write_hour INTEGER NOT NULL, -- the part of `cache_write` that is kept for an hour, and costs more
  context_window INTEGER
);

-- A client's own running totals. A fork goes on from its origin's, and has the same `chain`.
CREATE TABLE running_totals (
  id INTEGER PRIMARY KEY,
  at INTEGER NOT NULL,
  project INTEGER NOT NULL,
  conversation TEXT NOT NULL,
  task TEXT,
  chain INTEGER NOT NULL,
  cost REAL NOT NULL,
  tokens INTEGER NOT NULL
);

-- A file that an agent read, or a compaction.
CREATE TABLE context_events (
  id INTEGER PRIMARY KEY,
  at INTEGER NOT NULL,
  project INTEGER NOT NULL,
  conversation TEXT NOT NULL,
  task TEXT,
  trace TEXT NOT NULL, -- the id of the entry that stands for the prompt's tool calls
  path TEXT -- null for a compaction
);

CREATE INDEX context_events_by_trace ON context_events (trace);

-- One MCP tool call, or one hook that could inject.
CREATE TABLE calls (
  id INTEGER PRIMARY KEY,
  at INTEGER NOT NULL,
  project INTEGER NOT NULL,
  conversation TEXT,
  task TEXT,
  door TEXT NOT NULL, -- tool or hook
  name TEXT NOT NULL,
  ms REAL NOT NULL,
  bytes INTEGER NOT NULL, -- of the answer
  failed INTEGER NOT NULL,
  map TEXT -- fresh, stale or missing, if a code map was asked for
);

-- The notes that a call gave to an agent.
CREATE TABLE served (
  call INTEGER NOT NULL,
  entry INTEGER NOT NULL,
  PRIMARY KEY (call, entry)
) WITHOUT ROWID;

CREATE INDEX served_by_entry ON served (entry);

CREATE TRIGGER served_follows_calls AFTER DELETE ON calls BEGIN
  DELETE FROM served WHERE call = OLD.id;
END;

CREATE TRIGGER metrics_follow_entries AFTER DELETE ON entries WHEN OLD.kind != 'chunk' BEGIN
  DELETE FROM served WHERE entry = OLD.seq;
  DELETE FROM context_events WHERE trace = OLD.id;
END;

-- What a hook knew at the start of a conversation or the end of a turn, and the transcript does not say.
CREATE TABLE circumstances (
  conversation TEXT NOT NULL,
  at INTEGER NOT NULL,
  metered INTEGER NOT NULL, -- 0 if the hook's environment turned metrics off
  tag TEXT,
  branch TEXT,
  context_window INTEGER,
  PRIMARY KEY (conversation, at)
) WITHOUT ROWID;

-- From `since` until the next row, work in a worktree belongs to `task`. Null hands it back to the branch.
CREATE TABLE task_spans (
  root TEXT NOT NULL,
  since INTEGER NOT NULL,
  project INTEGER NOT NULL,
  task TEXT,
  phase TEXT,
  named INTEGER NOT NULL, -- 0 if only a phase was set, which must not outlast a change of branch
  PRIMARY KEY (root, since)
) WITHOUT ROWID;

CREATE TABLE tasks (
  project INTEGER NOT NULL,
  task TEXT NOT NULL,
  outcome TEXT, -- merged, failed or abandoned
  partial INTEGER NOT NULL DEFAULT 0, -- the size cap has dropped some of its responses
  PRIMARY KEY (project, task)
) WITHOUT ROWID;
