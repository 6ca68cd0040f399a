-- Two agents on one task. A message is not an entry, since a search must not find a draft that is still sealed.

CREATE TABLE collaborations (
  id TEXT PRIMARY KEY, -- also the id of the note that records it
  project INTEGER NOT NULL,
  plan_note TEXT NOT NULL UNIQUE, -- the id that the locked plan has, or will have, as a note
  mode TEXT NOT NULL, -- review or full
  root TEXT NOT NULL, -- the worktree
  branch TEXT NOT NULL,
  base TEXT, -- the work is base..head
  head TEXT,
  state TEXT NOT NULL, -- JSON: all that the state machine knows
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  task TEXT NOT NULL
);

CREATE INDEX collaborations_by_project ON collaborations (project, updated_at);

CREATE TABLE collab_seats (
  collaboration TEXT NOT NULL,
  role TEXT NOT NULL, -- lead or reviewer
  name TEXT NOT NULL,
  generation INTEGER NOT NULL DEFAULT 0, -- how often the seat was taken over
  key TEXT, -- what a successor adds to the name, and its predecessor lacks
  token TEXT UNIQUE, -- issued and not yet claimed
  checkpoint TEXT,
  delivered INTEGER NOT NULL DEFAULT 0, -- the number of the last message given to this agent
  acknowledged INTEGER NOT NULL DEFAULT 0,
  root TEXT, -- where the agent runs, so that its tokens count towards the task
  PRIMARY KEY (collaboration, role)
);

CREATE TABLE collab_messages (
  collaboration TEXT NOT NULL,
  number INTEGER NOT NULL,
  sender TEXT NOT NULL, -- lead, reviewer or user
  topic TEXT NOT NULL,
  at INTEGER NOT NULL,
  payload TEXT NOT NULL, -- JSON
  PRIMARY KEY (collaboration, number)
);

CREATE TRIGGER collaborations_follow_entries AFTER DELETE ON entries WHEN OLD.kind != 'chunk' BEGIN
  DELETE FROM collab_messages WHERE collaboration = OLD.id;
  DELETE FROM collab_seats WHERE collaboration = OLD.id;
  DELETE FROM collaborations WHERE id = OLD.id;
END;
