-- Statements that differ only in their literals are added up together, on any connection.
CREATE TABLE t (id INT PRIMARY KEY, secret VARCHAR(10));
INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'b');
INSERT INTO t VALUES (1, 'c');
-- !! 1062
SELECT id FROM t WHERE secret = 'a';
-- @use a.other
SELECT id  FROM t /* again */ WHERE secret='b';
SELECT 'hidden' FROM t WHERE id IN (1, 2);
SELECT 'private' FROM t WHERE id IN (1, 2, 9);
SELECT password is hunter;
-- !! 1064
SELECT database_name, shape, calls, errors, rows_read, rows_returned, rows_changed, seconds >= max_seconds
FROM layersql.statements WHERE shape IS NULL OR shape LIKE '%T_ t %' OR shape LIKE '%FROM t %' ORDER BY shape;
-- => NULL | NULL | 1 | 1 | 0 | 0 | 0 | 1
-- => test | INSERT INTO t VALUES (?, ...) | 2 | 1 | 0 | 0 | 3 | 1
-- => test | SELECT ? FROM t WHERE id IN (?, ...) | 2 | 0 | 4 | 4 | 0 | 1
-- => test | SELECT id FROM t WHERE secret = ? | 2 | 0 | 6 | 3 | 0 | 1

-- A literal is hidden as it was read, whatever sql_mode has become since.
PREPARE early FROM 'SELECT id AS early FROM t WHERE secret = "unseen"';
SET sql_mode = 'ANSI_QUOTES', @a = "unseen";
EXECUTE early;
SET sql_mode = 'NO_BACKSLASH_ESCAPES', @b = 'it\'s unseen';
SET sql_mode = DEFAULT;
SELECT shape FROM layersql.statements WHERE shape LIKE 'SET%@%' OR shape LIKE '%AS early%' ORDER BY shape;
-- => SELECT id AS early FROM t WHERE secret = ?
-- => SET sql_mode = ?, @a = ?
-- => SET sql_mode = ?, @b = ?

-- The process list says what a statement waits for.
DO GET_LOCK('turn', 0);
-- @use a.waiter
-- @send
SELECT GET_LOCK('turn', 60);
-- @use a.other
SELECT state FROM information_schema.processlist WHERE info LIKE 'SELECT GET_LOCK%';
-- => User lock
DO RELEASE_LOCK('turn');
-- @use a.waiter
-- @reap
-- => 1
