-- Partitions decide which rows a table admits, and which rows DROP and TRUNCATE PARTITION remove.
CREATE TABLE reading (id INT, day DATE, KEY (id)) PARTITION BY RANGE (YEAR(day))
  (PARTITION old VALUES LESS THAN (2020), PARTITION mid VALUES LESS THAN (2022), PARTITION recent VALUES LESS THAN (2024));
INSERT INTO reading VALUES (1, '2019-01-01'), (2, '2021-01-01'), (3, '2023-01-01'), (4, NULL);
INSERT INTO reading VALUES (5, '2024-01-01');
-- !! 1526
UPDATE reading SET day = '2030-01-01' WHERE id = 1;
-- !! 1526
INSERT IGNORE INTO reading VALUES (5, '2024-01-01'), (6, '2020-06-06');
ALTER TABLE reading ADD PARTITION (PARTITION early VALUES LESS THAN (2023));
-- !! 1493
ALTER TABLE reading ADD PARTITION (PARTITION mid VALUES LESS THAN (2030));
-- !! 1517
ALTER TABLE reading ADD PARTITION (PARTITION later VALUES LESS THAN (2030));
INSERT INTO reading VALUES (5, '2024-01-01');
ALTER TABLE reading TRUNCATE PARTITION mid;
SELECT id FROM reading ORDER BY id;
-- => 1
-- => 3
-- => 4
-- => 5
ALTER TABLE reading DROP PARTITION old;
SELECT id FROM reading WHERE id > 0 ORDER BY id;
-- => 3
-- => 5
ALTER TABLE reading DROP PARTITION gone;
-- !! 1507
ALTER TABLE reading REORGANIZE PARTITION mid, recent INTO (PARTITION past VALUES LESS THAN (2024));
SELECT partition_name, partition_method, partition_description FROM information_schema.partitions WHERE table_schema = 'test' ORDER BY partition_ordinal_position;
-- => past | RANGE | 2024
-- => later | RANGE | 2030
ALTER TABLE reading DROP COLUMN day;
-- !! 3855
ALTER TABLE reading ADD UNIQUE KEY (id);
-- !! 1503
ALTER TABLE reading PARTITION BY LIST (id) (PARTITION p VALUES IN (3));
-- !! 1526
ALTER TABLE reading REMOVE PARTITIONING;
INSERT INTO reading VALUES (7, '2099-01-01');
CREATE TABLE shop (region CHAR(2), n INT) PARTITION BY LIST COLUMNS (region) (PARTITION north VALUES IN ('no', 'se', NULL), PARTITION south VALUES IN ('it'));
INSERT INTO shop VALUES ('NO', 1), ('it', 2), (NULL, 3);
INSERT INTO shop VALUES ('fr', 4);
-- !! 1526
ALTER TABLE shop ADD PARTITION (PARTITION west VALUES IN ('SE'));
-- !! 1495
ALTER TABLE shop DROP PARTITION north;
SELECT n FROM shop;
-- => 2
ALTER TABLE shop DROP PARTITION south;
-- !! 1508
CREATE TABLE spread (n INT) PARTITION BY HASH (n) PARTITIONS 3;
INSERT INTO spread VALUES (-4), (0), (1), (2), (3), (4), (NULL);
ALTER TABLE spread TRUNCATE PARTITION p1;
SELECT n FROM spread ORDER BY n;
-- => NULL
-- => 0
-- => 2
-- => 3
ALTER TABLE spread PARTITION BY LINEAR HASH (n) PARTITIONS 3;
ALTER TABLE spread TRUNCATE PARTITION p0;
SELECT n FROM spread ORDER BY n;
-- => 2
-- => 3
ALTER TABLE spread DROP PARTITION p0;
-- !! 1512
