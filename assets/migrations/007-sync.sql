-- Set on the copy of a shared note: the id that its file gives it.
ALTER TABLE entries ADD COLUMN shared TEXT;

CREATE INDEX entries_shared ON entries (project, shared) WHERE shared IS NOT NULL;

-- Derived: the files under each worktree's `.moorline/`, as they were last read.
CREATE TABLE shared_files (
  root TEXT NOT NULL,
  path TEXT NOT NULL, -- from the root
  stamp TEXT NOT NULL, -- while it is the same, the file is not read again
  version INTEGER NOT NULL, -- of its bytes
  entry INTEGER, -- its copy, which worktrees with the same file have in common
  links TEXT NOT NULL, -- JSON: see src/share/note-file.ts
  problem TEXT, -- why it has no copy
  PRIMARY KEY (root, path)
) WITHOUT ROWID;

CREATE INDEX shared_files_by_entry ON shared_files (entry);

CREATE TRIGGER shared_files_follow_entries AFTER DELETE ON entries WHEN old.shared IS NOT NULL BEGIN
  DELETE FROM shared_files WHERE entry = old.seq;
END;

-- Derived: the revisions with which sync joined two edits that disagreed.
CREATE INDEX revisions_in_conflict ON revisions (entry, number) WHERE action = 'conflict';
