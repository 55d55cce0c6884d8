-- JSON that is no number fails a strict write, and is not stored as 0.
CREATE TABLE t (d JSON, n INT, g DOUBLE AS (d->'$.g'));
INSERT INTO t (n) VALUES (CAST('null' AS JSON));
-- !! 3156
INSERT INTO t (d) VALUES ('{"g": [1]}');
-- !! 3156
INSERT IGNORE INTO t (n) VALUES (CAST('null' AS JSON));
SELECT n FROM t;
-- => 0

-- JSON_TABLE reads the dates that JavaScript writes.
SELECT * FROM JSON_TABLE('["2020-01-02T03:04:05.678Z", "never"]', '$[*]' COLUMNS (at DATETIME(3) PATH '$', d DATE PATH '$')) j;
-- => 2020-01-02 03:04:05.678 | 2020-01-02
-- => NULL | NULL

-- A choice between conditions is a number.
SELECT JSON_ARRAY(1 = 1, IF(1, TRUE, FALSE), COALESCE(1 = 1));
-- => [true, 1, 1]
