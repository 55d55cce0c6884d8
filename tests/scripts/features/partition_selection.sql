-- A PARTITION clause chooses the rows to read or change, and the rows that may be written.
CREATE TABLE reading (n INT, v INT) PARTITION BY RANGE (n) (PARTITION low VALUES LESS THAN (10), PARTITION high VALUES LESS THAN MAXVALUE);
INSERT INTO reading VALUES (NULL, 0), (1, 0), (11, 0), (12, 0);
SELECT n FROM reading PARTITION (low) ORDER BY n;
-- => NULL
-- => 1
SELECT a.n, b.n FROM reading PARTITION (high) a LEFT JOIN reading PARTITION (low) b ON b.n IN (a.n, a.n - 10) ORDER BY a.n;
-- => 11 | 1
-- => 12 | NULL
UPDATE reading PARTITION (high) SET v = 1;
UPDATE reading PARTITION (high) SET n = 2;
-- !! 1748
INSERT INTO reading PARTITION (low) VALUES (20, 0);
-- !! 1748
INSERT IGNORE INTO reading PARTITION (low) VALUES (20, 2), (2, 2);
DELETE FROM reading PARTITION (low) WHERE v < 2;
SELECT * FROM reading PARTITION (low, high) ORDER BY n;
-- => 2 | 2
-- => 11 | 1
-- => 12 | 1
SELECT * FROM reading PARTITION (middle);
-- !! 1735
CREATE TABLE whole (n INT);
SELECT * FROM whole PARTITION (p0);
-- !! 1747
