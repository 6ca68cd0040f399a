-- More of a transcript now counts as someone's words, so each is scanned for hidden values from its start again.
UPDATE transcript_scans SET progress = json_set(progress, '$.fingerprint', '');

-- The conversations stored so far lack some of what the person said, and have a client's text as theirs. They are
-- mended in the order in which they were recorded, since the first to be read holds what its forks share.
INSERT OR IGNORE INTO jobs (kind, target, priority) SELECT 'mend', id, 1 FROM conversations ORDER BY rowid;
