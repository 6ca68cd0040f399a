-- Each subject now moves its own rows between projects: see src/transfer/holdings.
DROP TRIGGER code_trees_follow_places;
DROP TRIGGER facts_follow_places;

CREATE TEMP TABLE old_places AS SELECT * FROM places;
DROP TABLE places;

-- Where a project lives on this machine: git's common directory, or a folder outside git.
CREATE TABLE places (
  seq INTEGER PRIMARY KEY AUTOINCREMENT, -- stays the same when the folder moves
  path TEXT NOT NULL UNIQUE,
  project INTEGER NOT NULL,
  inode TEXT NOT NULL, -- with the time of birth, tells a moved folder from a new one at the same path
  stamp TEXT NOT NULL, -- changes when the remotes need reading again
  remotes TEXT, -- JSON, as last read; null until they first are
  kin INTEGER, -- the same for places that a shared remote joined, and not for those that the user merged
  is_split INTEGER -- set by `project split`, so that no remote joins it to another project again
);

INSERT INTO places (path, project, inode, stamp)
SELECT path, project, inode, stamp FROM old_places ORDER BY 0 + substr(inode, instr(inode, ':') + 1);
DROP TABLE old_places;

-- When it last took entries out of another project. Sync tells by this which of two projects an entry belongs to.
ALTER TABLE projects ADD COLUMN split_at INTEGER;

-- The places that each entry, fact and conversation was written in.
CREATE TABLE written_in (
  id TEXT NOT NULL,
  place INTEGER NOT NULL,
  is_first INTEGER NOT NULL, -- it was made there, and not only repeated or reworded
  hash INTEGER, -- of the entry's wording that was last written there
  PRIMARY KEY (id, place)
) WITHOUT ROWID;

CREATE TRIGGER written_in_follows_entries AFTER DELETE ON entries WHEN old.kind != 'chunk' BEGIN
  DELETE FROM written_in WHERE id = old.id;
END;

CREATE TRIGGER written_in_follows_facts AFTER DELETE ON facts BEGIN
  DELETE FROM written_in WHERE id = old.id;
END;

CREATE TRIGGER written_in_follows_conversations AFTER DELETE ON conversations BEGIN
  DELETE FROM written_in WHERE id = old.id;
END;

-- All that a project with one place holds was written in that place.
INSERT OR IGNORE INTO written_in
SELECT id, place, 1, hash FROM (SELECT project, min(seq) AS place FROM places GROUP BY project HAVING count(*) = 1)
JOIN (
  SELECT id, project, hash FROM entries
  WHERE shelf IN (SELECT seq FROM shelves WHERE grouping = 'notes') AND shared IS NULL
  UNION ALL SELECT id, project, NULL FROM facts
  UNION ALL SELECT id, project, NULL FROM conversations
) USING (project);

-- A merge used to leave facts behind with no project. They go where the entries of their import went, or to the only
-- project that there is, and otherwise to a project of their own, which `project merge` can put right.
CREATE TEMP TABLE orphaned AS
SELECT DISTINCT project, NULL AS heir FROM facts WHERE project != 0 AND project NOT IN (SELECT seq FROM projects);

UPDATE orphaned SET heir = coalesce(
  (SELECT iif(count(DISTINCT entries.project) = 1, min(entries.project), NULL)
   FROM import_batches AS batch, json_each(batch.changes, '$.entries') AS added JOIN entries ON entries.seq = added.value
   WHERE entries.project != 0 AND batch.import IN (
     SELECT import FROM import_batches, json_each(changes, '$.facts') AS fact JOIN facts ON facts.id = fact.value
     WHERE facts.project = orphaned.project)),
  (SELECT iif(count(*) = 1, min(seq), NULL) FROM projects),
  project
);

INSERT OR IGNORE INTO projects (seq, id, name)
SELECT project, lower(hex(randomblob(12))), 'recovered-' || project FROM orphaned WHERE heir = project;
-- Sync has sent them as global, and now files them under their project.
UPDATE projects SET split_at = unixepoch() * 1000 WHERE seq IN (SELECT heir FROM orphaned);
UPDATE facts SET project = (SELECT heir FROM orphaned WHERE orphaned.project = facts.project)
WHERE project IN (SELECT project FROM orphaned);
DROP TABLE orphaned;

-- Derived: whether a note that the user shared is shown to them where its file is missing. See src/knowledge/shared/own-notes.ts.
CREATE TABLE own_shared_notes (
  shared TEXT PRIMARY KEY,
  checked_at TEXT NOT NULL, -- the commit whose history was last searched for its file
  is_deleted INTEGER NOT NULL
) WITHOUT ROWID;

CREATE INDEX revisions_that_share ON revisions (entry) WHERE action = 'share';
