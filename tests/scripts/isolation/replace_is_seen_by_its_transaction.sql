-- A transaction sees its own REPLACE, even one that equals a row which its snapshot lacks.
CREATE TABLE t (id INT PRIMARY KEY, v INT, KEY (v));
INSERT INTO t VALUES (1, 1);
BEGIN;
SELECT v FROM t;
-- => 1
-- @use a.other
UPDATE t SET v = 2;
-- @use a
REPLACE INTO t VALUES (1, 2);
SELECT ROW_COUNT();
-- => 1
SELECT v FROM t WHERE id = 1;
-- => 2
SELECT v FROM t FORCE INDEX (v) WHERE v > 0;
-- => 2
COMMIT;
