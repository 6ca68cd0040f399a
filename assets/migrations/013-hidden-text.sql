-- Derived: where each transcript holds a secret or a private span. Neither the values nor hashes of them are stored.
CREATE TABLE transcript_scans (
  key TEXT PRIMARY KEY, -- as in `transcripts`
  conversation TEXT NOT NULL,
  path TEXT NOT NULL,
  progress TEXT NOT NULL, -- JSON: see src/knowledge/sessions/hidden/scan.ts
  unswept INTEGER NOT NULL -- above 0 while what was stored earlier may still hold a value found here
);

CREATE INDEX transcript_scans_by_conversation ON transcript_scans (conversation);

CREATE TRIGGER scans_go_with_their_conversation AFTER DELETE ON conversations BEGIN
  DELETE FROM transcript_scans WHERE conversation = old.id;
END;

-- The conversations stored so far may repeat such values.
INSERT OR IGNORE INTO jobs (kind, target, priority) SELECT 'revisit', '', 1 FROM conversations LIMIT 1;
