-- A point is a timestamp, a time or a pin, and one that names no moment gets the range that can be read.
SET time_zone = '+05:30';
CREATE TABLE t (id INT PRIMARY KEY);
INSERT INTO t VALUES (1);
SET @ts = (SELECT last_timestamp FROM layersql.status), @then = NOW(6);
INSERT INTO t VALUES (2);
SELECT COUNT(*) FROM t AS OF @ts;
-- => 1
SELECT COUNT(*) FROM t AS OF @then;
-- => 1
SET @utc = DATE_FORMAT(CONVERT_TZ(@then, '+05:30', '+00:00'), '%Y-%m-%dT%H:%i:%s.%fZ');
SELECT COUNT(*) FROM t AS OF @utc;
-- => 1
SELECT now.id, was.id FROM t AS now LEFT JOIN t AS OF @ts AS was ON was.id = now.id ORDER BY now.id;
-- => 1 | 1
-- => 2 | NULL
SELECT * FROM t AS OF 1;
-- !! 1146
SELECT * FROM t AS OF 1000;
-- !! 9109 is in the future; history has timestamps 0 to 4
SELECT * FROM t AS OF '2999-01-01';
-- !! 9109 in the future
SET layer_as_of = 2.5;
-- !! 9109
SET layer_as_of = @unset;
-- !! 9109
SET layer_as_of = '2001-01-01 00:00:00';
-- !! 9109 older
SELECT oldest_timestamp, oldest_time <= @then FROM layersql.status;
-- => 0 | 1
CALL layer_pin('10m');
-- !! 1210
CALL layer_pin(NULL);
-- !! 1210
CALL layer_pin('p');
CALL layer_pin('p');
-- !! 1050
CALL layer_unpin('q');
-- !! 9109
