-- A search locks its range only as far as it has got, in either direction.
CREATE TABLE t (id INT PRIMARY KEY);
INSERT INTO t VALUES (10), (20), (30), (40), (50);
BEGIN;
SELECT id FROM t WHERE id > 5 ORDER BY id LIMIT 2 FOR UPDATE;
-- => 10
-- => 20
SELECT id FROM t ORDER BY id DESC LIMIT 1 FOR SHARE;
-- => 50
-- @use a.other
INSERT INTO t VALUES (25), (35);
DELETE FROM t WHERE id = 30;
SELECT id FROM t WHERE id = 50 FOR SHARE NOWAIT;
-- => 50
SELECT id FROM t WHERE id = 20 FOR SHARE NOWAIT;
-- !! 3572
-- A key that no row has is free to be looked for, but not to be added.
DELETE FROM t WHERE id = 15;
-- @send
INSERT INTO t VALUES (15);
-- @use a.third
-- @send
UPDATE t SET id = 60 WHERE id = 35;
-- @use a
COMMIT;
-- @use a.other
-- @reap
-- @use a.third
-- @reap
