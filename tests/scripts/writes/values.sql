-- How values become rows: literals, defaults, NULL, generated columns, ON UPDATE and checks.
CREATE TABLE t (id INT PRIMARY KEY, n INT NOT NULL, s VARCHAR(3) NOT NULL DEFAULT 'abc', b VARBINARY(4), e ENUM('x','y') NOT NULL,
  next INT DEFAULT (id + 1), twice INT AS (n * 2), CHECK (n < 100));
INSERT INTO t (id, n, b) VALUES (1, 0x10, 0x41), (2, '7', _binary 'b\'c'), (3, -1.5, X''), (4, 1e1, NULL);
INSERT INTO t (id, n, s) VALUES (5, id * 2, CONCAT(s, ''));
INSERT INTO t (id) VALUES (6);
-- !! 1364
INSERT INTO t (id, n) VALUES (6, NULL);
-- !! 1048
INSERT INTO t (id, n) VALUES (6, 1), (7, 100);
-- !! 3819
INSERT INTO t (id, n) VALUES (6, 1), (7);
-- !! 1136
INSERT INTO t (id, n, n) VALUES (6, 1, 1);
-- !! 1110
INSERT INTO t (id, n, twice) VALUES (6, 1, 2);
-- !! 3105
INSERT INTO t (id, n) VALUES (6, 1 / 0);
-- !! 1365
INSERT INTO t (id, n) VALUES (6, COUNT(*));
-- !! 1111
INSERT IGNORE INTO t (id, n, s, twice) VALUES (6, NULL, 'long', DEFAULT), (7, 100, 'a', DEFAULT), (1, 1, 'a', DEFAULT);
SHOW WARNINGS;
-- => Warning | 1048 | Column 'n' cannot be null
-- => Warning | 1265 | Data truncated for column 's' at row 1
-- => Warning | 3819 | Check constraint 't_chk_1' is violated.
-- => Warning | 1062 | Duplicate entry '1' for key 't.PRIMARY'
UPDATE t SET n = n + 1, next = n, s = DEFAULT WHERE id = 6;
UPDATE t SET n = NULL;
-- !! 1048
UPDATE IGNORE t SET n = n + 90;
SELECT ROW_COUNT();
-- => 3
SELECT id, n, s, HEX(b), e, next, twice FROM t ORDER BY id;
-- => 1 | 16 | abc | 41 | x | 2 | 32
-- => 2 | 97 | abc | 622763 | x | 3 | 194
-- => 3 | 88 | abc |  | x | 4 | 176
-- => 4 | 10 | abc | NULL | x | 5 | 20
-- => 5 | 10 | abc | NULL | x | 6 | 20
-- => 6 | 91 | abc | NULL | x | 1 | 182
SET sql_mode = '';
INSERT INTO t (id, n) VALUES (8, NULL);
-- !! 1048
INSERT INTO t (id) VALUES (8), (9);
SHOW WARNINGS;
-- => Warning | 1364 | Field 'n' doesn't have a default value
SET sql_mode = DEFAULT, time_zone = '+00:00', timestamp = 86400;
CREATE TABLE stamped (id INT PRIMARY KEY, s VARCHAR(3), at TIMESTAMP DEFAULT '2000-01-01 00:00:00' ON UPDATE CURRENT_TIMESTAMP);
INSERT INTO stamped (id, s) VALUES (1, 'a'), (2, 'a'), (3, 'a'), (4, 'a');
UPDATE stamped SET s = IF(id = 1, 'A', 'a');
UPDATE stamped SET s = 'b', at = at WHERE id = 3;
INSERT INTO stamped (id, s) VALUES (4, 'c') AS fresh (k, text) ON DUPLICATE KEY UPDATE s = text;
SELECT * FROM stamped ORDER BY id;
-- => 1 | A | 1970-01-02 00:00:00
-- => 2 | a | 2000-01-01 00:00:00
-- => 3 | b | 2000-01-01 00:00:00
-- => 4 | c | 1970-01-02 00:00:00
REPLACE INTO stamped (id, s) VALUES (2, 'a');
SELECT ROW_COUNT();
-- => 1
REPLACE INTO stamped (id, s) VALUES (2, 'z');
SELECT ROW_COUNT();
-- => 2
-- The clauses after a list of literals apply to each of its rows, and stay apart in the plan cache.
CREATE TABLE tally (k INT PRIMARY KEY, n INT);
INSERT INTO tally VALUES (1, 1), (2, 2), (1, 3) ON DUPLICATE KEY UPDATE n = VALUES(n) + 10;
INSERT INTO tally VALUES (2, 4), (3, NULL)ON DUPLICATE KEY UPDATE n = VALUES(n) + 20;
INSERT INTO tally VALUES (3, '5'), (4, 6.5) AS fresh ON DUPLICATE KEY UPDATE n = fresh.n;
SELECT * FROM tally ORDER BY k;
-- => 1 | 13
-- => 2 | 24
-- => 3 | 5
-- => 4 | 7
