-- CREATE TABLE takes any query, after any options.
CREATE TABLE note (id INT PRIMARY KEY, body TEXT, tags JSON);
INSERT INTO note VALUES (1, 'one', '["a"]'), (2, NULL, NULL);
-- Columns that can be large have a tree of their own, beside that of the rows.
CREATE TABLE copied AS SELECT * FROM note;
SELECT * FROM copied ORDER BY id;
-- => 1 | one | ["a"]
-- => 2 | NULL | NULL
CREATE TABLE keyed (PRIMARY KEY (id), KEY (body(3))) SELECT id, body FROM note;
SELECT id FROM keyed WHERE body = 'one';
-- => 1
CREATE TABLE optioned ENGINE = InnoDB DEFAULT CHARSET latin1, COMMENT 'kept' SELECT id FROM note;
SELECT table_collation, table_comment FROM information_schema.tables WHERE table_schema = 'test' AND table_name = 'optioned';
-- => latin1_swedish_ci | kept
CREATE TABLE united (extra INT DEFAULT 7) SELECT 1 AS n UNION SELECT 2 ORDER BY n DESC;
SELECT * FROM united ORDER BY n;
-- => 7 | 1
-- => 7 | 2
CREATE TABLE cheapest (SELECT id FROM note) ORDER BY body DESC LIMIT 1;
SELECT * FROM cheapest;
-- => 1
CREATE TABLE listed AS VALUES ROW(1, 'x');
SELECT column_1 FROM listed;
-- => x
CREATE TABLE first_wins (k INT UNIQUE, v TINYINT) IGNORE SELECT 1 AS k, 500 AS v UNION ALL SELECT 1, 2 UNION ALL SELECT 2, 3;
SELECT * FROM first_wins ORDER BY k;
-- => 1 | 127
-- => 2 | 3
CREATE TABLE last_wins (k INT PRIMARY KEY, v TEXT) REPLACE SELECT 1 AS k, 'a' AS v UNION ALL SELECT 1, 'b';
SELECT * FROM last_wins;
-- => 1 | b
CREATE TABLE neither (k INT PRIMARY KEY) SELECT 1 AS k UNION ALL SELECT 1;
-- !! 1062
CREATE TABLE engines_copy LIKE information_schema.engines;
SELECT COUNT(engine) FROM engines_copy;
-- => 0
-- @crash a
-- @start a
SELECT (SELECT COUNT(*) FROM copied), (SELECT SUM(v) FROM first_wins), (SELECT v FROM last_wins);
-- => 2 | 130 | b
