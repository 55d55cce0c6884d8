-- Two transactions may lock the same empty range. The second to insert there closes a cycle.
CREATE TABLE t (id INT PRIMARY KEY, k INT, KEY (k));
BEGIN;
SELECT id FROM t WHERE k = 7 FOR UPDATE;
-- => (no rows)
-- @use a.other
BEGIN;
SELECT id FROM t WHERE k = 7 FOR UPDATE;
-- => (no rows)
-- @send
INSERT INTO t VALUES (1, 7);
-- @use a
INSERT INTO t VALUES (2, 7);
-- !! 1213
-- @use a.other
-- @reap
COMMIT;
SELECT id FROM t;
-- => 1
