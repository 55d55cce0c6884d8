-- Workers take jobs side by side, past each other's and past one that is not yet committed.
CREATE TABLE job (id INT PRIMARY KEY, state INT, KEY (state));
INSERT INTO job VALUES (1, 0), (3, 0), (4, 0), (5, 0), (9, 1);
-- @use a.producer
BEGIN;
INSERT INTO job VALUES (2, 0);
-- @use a.first
BEGIN;
SELECT id FROM job WHERE state = 0 ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED;
-- => 1
-- @use a.second
BEGIN;
SELECT id FROM job WHERE state = 0 ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED;
-- => 3
UPDATE job SET state = 2 WHERE id = 3;
-- @use a.first
UPDATE job SET state = 2 WHERE id = 1;
-- @use a.producer
INSERT INTO job VALUES (6, 0);
COMMIT;
-- @use a.third
SELECT id FROM job ORDER BY id LIMIT 2 FOR UPDATE SKIP LOCKED;
-- => 2
-- => 4
