-- The signs of each entry's vectors, which are all that the worker keeps in memory. Unlike `vectors` they lie in the
-- order of the entries, so a shelf is read quickly. `clustering` is for models with such a prompt.
CREATE TABLE vector_signs (
  entry INTEGER PRIMARY KEY,
  search BLOB NOT NULL,
  clustering BLOB
);

-- Most prompts read the rules, which are few among the notes.
CREATE INDEX entries_preferred ON entries (shelf) WHERE kind = 'preference';

-- Conversations and code are now embedded by their words. Notes keep their vectors, as does all that a provider made,
-- whose models are named `PROVIDER:MODEL DIMENSIONS@KEY`.
DELETE FROM vectors
WHERE NOT (model GLOB '[a-z]*:* [1-9]*@*')
  AND hash IN (SELECT hash FROM entries WHERE kind IN ('message', 'diary', 'chunk'))
  AND hash NOT IN (SELECT hash FROM entries WHERE kind NOT IN ('message', 'diary', 'chunk'));

-- No entry is found by meaning until it has signs, so the newest notes go before all else that waits.
INSERT OR REPLACE INTO jobs (kind, target, priority)
SELECT 'embed', seq, 0 FROM entries
WHERE kind NOT IN ('message', 'diary', 'chunk') AND state = 'active' ORDER BY seq DESC LIMIT 1000;

INSERT OR IGNORE INTO jobs (kind, target, priority)
SELECT 'embed', seq, 2 FROM entries ORDER BY kind IN ('message', 'diary', 'chunk'), seq DESC;
