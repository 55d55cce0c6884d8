-- AUTO_INCREMENT values are reserved as InnoDB reserves them, and LAST_INSERT_ID() is the first that was inserted.
CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, u INT UNIQUE, n INT DEFAULT 0);
INSERT INTO t (u) VALUES (1), (2);
INSERT IGNORE INTO t (u) VALUES (1), (3), (2), (4);
SELECT LAST_INSERT_ID(), ROW_COUNT();
-- => 3 | 2
INSERT INTO t (id, u) VALUES (NULL, 5), (20, 6), (0, 7);
INSERT INTO t (u) SELECT u + 100 FROM t WHERE u < 5 ORDER BY u;
INSERT INTO t (u) VALUES (1), (8) ON DUPLICATE KEY UPDATE n = n + 1;
SELECT LAST_INSERT_ID(), ROW_COUNT();
-- => 29 | 3
INSERT INTO t (u) VALUES (2) ON DUPLICATE KEY UPDATE id = LAST_INSERT_ID(id);
SELECT LAST_INSERT_ID(), ROW_COUNT();
-- => 2 | 0
INSERT INTO t (u) VALUES (9), (1);
-- !! 1062
SET auto_increment_increment = 10, auto_increment_offset = 3;
INSERT INTO t (u) VALUES (10), (11);
SET auto_increment_increment = 1, auto_increment_offset = 1, sql_mode = 'NO_AUTO_VALUE_ON_ZERO';
INSERT INTO t (id, u) VALUES (0, 12);
SELECT id, u, n FROM t ORDER BY u;
-- => 1 | 1 | 1
-- => 2 | 2 | 0
-- => 3 | 3 | 0
-- => 4 | 4 | 0
-- => 7 | 5 | 0
-- => 20 | 6 | 0
-- => 21 | 7 | 0
-- => 29 | 8 | 0
-- => 43 | 10 | 0
-- => 53 | 11 | 0
-- => 0 | 12 | 0
-- => 22 | 101 | 0
-- => 23 | 102 | 0
-- => 24 | 103 | 0
-- => 25 | 104 | 0
CREATE TABLE small (id TINYINT AUTO_INCREMENT PRIMARY KEY);
INSERT INTO small VALUES (126), (NULL);
INSERT INTO small VALUES (NULL);
-- !! 1062
