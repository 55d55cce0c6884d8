-- A prepared branch keeps its ranges and its new rows' places through a crash and a failover.
CREATE TABLE t (id INT PRIMARY KEY, k INT, KEY (k));
INSERT INTO t VALUES (10, 1), (20, 2), (30, 3);
XA START 'x';
SELECT id FROM t WHERE id BETWEEN 11 AND 25 FOR UPDATE;
-- => 20
INSERT INTO t VALUES (40, 7);
XA END 'x';
XA PREPARE 'x';
-- @crash a
-- @start a
SELECT id FROM t WHERE id = 20 FOR SHARE NOWAIT;
-- !! 3572
SELECT id FROM t WHERE k = 7 FOR SHARE NOWAIT;
-- !! 3572
CALL layer_checkpoint();
-- @start b --role follower
-- @crash a
-- @use b
CALL layer_step_up();
INSERT INTO t VALUES (35, 4);
-- @use b.inserter
-- @send
INSERT INTO t VALUES (15, 1);
-- @use b.searcher
-- @send
SELECT id FROM t WHERE k = 7 FOR UPDATE;
-- @use b
XA COMMIT 'x';
-- @use b.inserter
-- @reap
-- @use b.searcher
-- @reap
-- => 40
