-- Anchors were tied to paths, symbols and versions alone. Each is read again at its own commit, for the lines that bear
-- its note out.
ALTER TABLE anchors ADD COLUMN is_outdated INTEGER NOT NULL DEFAULT 1;

DROP TRIGGER undated_notes_stay_unchecked;
CREATE TRIGGER undated_notes_stay_unchecked AFTER INSERT ON entries
WHEN new.kind NOT IN ('chunk', 'message', 'diary') AND new.git_commit IS NULL AND new.created_at / 1000 >= unixepoch() - 5
BEGIN
  INSERT INTO anchors VALUES (new.seq, new.hash, NULL, NULL, new.created_at, '[]', 0);
END;

INSERT OR IGNORE INTO jobs (kind, target, priority) SELECT 'reread', '', 1 WHERE EXISTS (SELECT 1 FROM anchors);
