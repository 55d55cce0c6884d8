-- The system tables say who waits for whom, and on what.
CREATE TABLE t (id INT PRIMARY KEY, k INT, KEY by_k (k));
INSERT INTO t VALUES (1, 1), (2, 20);
XA START 'x';
DELETE FROM t WHERE id = 2;
XA END 'x';
XA PREPARE 'x';
BEGIN;
SELECT id FROM t WHERE k < 10 FOR UPDATE;
-- => 1
-- @use a.inserter
-- @send
INSERT INTO t VALUES (3, 5);
-- @use a.updater
-- @send
UPDATE t SET k = 21 WHERE id = 2;
-- @use a.operator
SELECT lock_type, lock_mode, table_name, index_name, blocking_xid, waiting_statement, blocking_statement, seconds > 0
FROM layersql.lock_waits ORDER BY lock_type;
-- => insert | exclusive | t | by_k | NULL | INSERT INTO t VALUES (3, 5) | NULL | 1
-- => key | exclusive | t | PRIMARY | x | UPDATE t SET k = 21 WHERE id = 2 | NULL | 1
SELECT t.state, t.user, t.locks > 0, t.writes FROM layersql.transactions t
JOIN layersql.lock_waits w ON w.blocking_connection_id = t.connection_id;
-- => idle | root | 1 | 0
SELECT state, xid FROM layersql.transactions WHERE state <> 'running' ORDER BY state;
-- => idle | NULL
-- => prepared | x
-- => waiting | NULL
-- => waiting | NULL
SELECT trx_state, trx_query, trx_wait_started >= trx_started, trx_isolation_level, trx_mysql_thread_id > 0
FROM information_schema.innodb_trx WHERE trx_mysql_thread_id <> CONNECTION_ID() ORDER BY 1, 2, 4;
-- => LOCK WAIT | INSERT INTO t VALUES (3, 5) | 1 | REPEATABLE READ | 1
-- => LOCK WAIT | UPDATE t SET k = 21 WHERE id = 2 | 1 | REPEATABLE READ | 1
-- => RUNNING | NULL | NULL | NULL | 0
-- => RUNNING | NULL | NULL | REPEATABLE READ | 1
SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
START TRANSACTION READ ONLY;
SELECT COUNT(*) FROM t;
-- => 2
SELECT trx_isolation_level, trx_is_read_only FROM information_schema.innodb_trx WHERE trx_mysql_thread_id = CONNECTION_ID();
-- => READ COMMITTED | 1
COMMIT;
XA ROLLBACK 'x';
-- @use a
COMMIT;
-- @use a.inserter
-- @reap
-- @use a.updater
-- @reap
SELECT COUNT(*) FROM layersql.lock_waits;
-- => 0

-- LOCK TABLES counts as its connection's.
-- @use a
LOCK TABLES t WRITE;
-- @use a.updater
-- @send
DELETE FROM t;
-- @use a.operator
SELECT lock_type, waiting_statement, blocking_connection_id IS NOT NULL FROM layersql.lock_waits;
-- => table | DELETE FROM t | 1
-- @use a
UNLOCK TABLES;
-- @use a.updater
-- @reap
