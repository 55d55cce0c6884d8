-- A manual store has no log.
-- @start a --manual
CREATE TABLE t (id INT PRIMARY KEY);
INSERT INTO t VALUES (1);
SELECT * FROM t AS OF 1;
-- !! 9107
SET layer_as_of = 1;
-- !! 9107
CALL layer_pin('p');
-- !! 9107
CALL layer_restore_table('t', 1, 'u');
-- !! 9107
SELECT oldest_timestamp, oldest_time FROM layersql.status;
-- => NULL | NULL
