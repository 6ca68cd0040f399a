-- A full disk used to count against a job, so that some conversations were never read.
UPDATE jobs SET attempts = 0 WHERE kind = 'capture';
