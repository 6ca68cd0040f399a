-- The entry's `hash` when it was injected, which tells its wording without holding it.
ALTER TABLE injections ADD COLUMN hash INTEGER;

-- An entry that has only ever had one wording was injected in that one. Ledgers and shared notes change unrecorded.
UPDATE injections SET hash = (
  SELECT hash FROM entries WHERE seq = injections.entry AND kind != 'diary' AND shared IS NULL AND (
    SELECT min(iif(json_valid(content), json_extract(content, '$.text') = text, 0)) FROM revisions WHERE entry = seq
  )
);

-- Only a purge hides that something was injected. The copy of a shared note also goes when its file does.
DROP TRIGGER injections_follow_entries;

CREATE TRIGGER injections_follow_entries AFTER DELETE ON entries BEGIN
  DELETE FROM injections WHERE entry = OLD.seq AND EXISTS (SELECT 1 FROM tombstones WHERE id = OLD.id);
  UPDATE injections SET hash = NULL WHERE entry = OLD.seq;
END;

-- A full disk used to count against a job, so that some conversations were never read.
UPDATE jobs SET attempts = 0 WHERE kind = 'capture';
