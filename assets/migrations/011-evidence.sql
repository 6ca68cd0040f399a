-- The shell command that proves a note. It is authored text like any other: approvals are kept outside the store.
ALTER TABLE entries ADD COLUMN verify TEXT;

-- What a working tree held when something was run in it.
CREATE TABLE tree_states (
  id TEXT PRIMARY KEY, -- derived from the files' paths and contents
  files TEXT NOT NULL -- JSON: see src/evidence/tree-state.ts
);

-- The last run of a note's command in each worktree.
CREATE TABLE command_runs (
  entry INTEGER NOT NULL,
  root TEXT NOT NULL, -- empty for a global note
  command TEXT NOT NULL,
  ran_at INTEGER NOT NULL,
  git_commit TEXT,
  tree_state TEXT,
  failure TEXT, -- null if it passed
  output TEXT NOT NULL,
  PRIMARY KEY (entry, root)
);

-- Runs of `proof`. Each belongs to the note that sums up its contract's last run, and so to that note's project.
CREATE TABLE proof_runs (
  id TEXT PRIMARY KEY,
  entry INTEGER NOT NULL,
  hash INTEGER NOT NULL, -- the note's at the time, so that words which someone else put there are not vouched for
  ran_at INTEGER NOT NULL,
  tree_state TEXT NOT NULL,
  result TEXT NOT NULL -- JSON: see src/proof/result.ts
);

CREATE INDEX proof_runs_by_entry ON proof_runs (entry, ran_at);

CREATE VIEW unused_tree_states AS SELECT id FROM tree_states
WHERE NOT EXISTS (SELECT 1 FROM command_runs WHERE tree_state = tree_states.id)
  AND NOT EXISTS (SELECT 1 FROM proof_runs WHERE tree_state = tree_states.id);

CREATE TRIGGER evidence_goes_with_its_entry AFTER DELETE ON entries
WHEN EXISTS (SELECT 1 FROM command_runs WHERE entry = old.seq) OR EXISTS (SELECT 1 FROM proof_runs WHERE entry = old.seq)
BEGIN
  DELETE FROM command_runs WHERE entry = old.seq;
  DELETE FROM proof_runs WHERE entry = old.seq;
  DELETE FROM tree_states WHERE id IN (SELECT id FROM unused_tree_states);
END;
