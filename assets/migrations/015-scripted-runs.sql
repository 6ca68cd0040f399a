-- No person took part: a program started the run, or it reviewed another agent's request for approval.
ALTER TABLE conversations ADD COLUMN is_scripted INTEGER NOT NULL DEFAULT 0;
