-- READ COMMITTED keeps nobody out of a range, but waits for a row that another is adding.
CREATE TABLE t (id INT PRIMARY KEY, k INT, KEY (k));
INSERT INTO t VALUES (1, 4);
SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED;
BEGIN;
SELECT id FROM t WHERE k = 4 FOR UPDATE;
-- => 1
-- @use a.other
BEGIN;
INSERT INTO t VALUES (2, 4);
-- @use a
-- @send
DELETE FROM t WHERE k = 4;
-- @use a.other
COMMIT;
-- @use a
-- @reap
SELECT id FROM t;
-- => (no rows)
