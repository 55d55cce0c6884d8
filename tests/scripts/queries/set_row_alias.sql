-- INSERT ... SET takes a row alias for ON DUPLICATE KEY UPDATE.
CREATE TABLE tally (k CHAR(1) PRIMARY KEY, n INT);
INSERT INTO tally VALUES ('a', 1);
INSERT INTO tally SET k = 'a', n = 4 AS fresh ON DUPLICATE KEY UPDATE n = tally.n + fresh.n;
SELECT n FROM tally;
-- => 5

-- So does VALUES, and either may rename the columns. Later assignments see earlier ones, and later rows earlier rows.
INSERT INTO tally SET k = 'a', n = 2 AS fresh (who, more) ON DUPLICATE KEY UPDATE n = n * more;
INSERT INTO tally VALUES ('b', 1), ('b', 2), ('a', 3) AS fresh ON DUPLICATE KEY UPDATE n = tally.n + fresh.n, n = tally.n * 2;
INSERT INTO tally (n, k) VALUES (7, 'b') AS fresh (more, who) ON DUPLICATE KEY UPDATE n = n + (SELECT fresh.more);
SELECT k, n FROM tally ORDER BY k;
-- => a | 26
-- => b | 13
INSERT INTO tally SELECT * FROM (SELECT 'a' AS who, 100 AS more) fresh ON DUPLICATE KEY UPDATE n = more + VALUES(n);
SELECT n FROM tally WHERE k = 'a';
-- => 200
-- The alias must differ from the table's name, and name each column once.
INSERT INTO tally VALUES ('a', 1) AS tally ON DUPLICATE KEY UPDATE n = 0;
-- !! 1066
INSERT INTO tally VALUES ('a', 1) AS fresh (who) ON DUPLICATE KEY UPDATE n = 0;
-- !! 1353
INSERT INTO tally VALUES ('a', 1) AS fresh ON DUPLICATE KEY UPDATE n = n + 1;
-- !! 1052
