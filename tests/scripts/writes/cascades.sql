-- Cascades pass through several tables, never come back to one that they updated, and under IGNORE go whole or not at all.
CREATE TABLE a (k VARCHAR(9) PRIMARY KEY);
CREATE TABLE b (id INT PRIMARY KEY, k VARCHAR(3), KEY (k), FOREIGN KEY (k) REFERENCES a (k) ON UPDATE CASCADE ON DELETE CASCADE);
CREATE TABLE c (b INT, FOREIGN KEY (b) REFERENCES b (id) ON DELETE SET NULL);
CREATE TABLE pin (b INT, FOREIGN KEY (b) REFERENCES b (id));
INSERT INTO a VALUES ('x'), ('y');
INSERT INTO b VALUES (1, 'x'), (2, 'y'), (3, 'y');
INSERT INTO c VALUES (1), (2);
INSERT INTO pin VALUES (3);
UPDATE a SET k = UPPER(k);
UPDATE a SET k = 'long' WHERE k = 'x';
-- !! 1451
INSERT IGNORE INTO b VALUES (4, 'no'), (5, NULL);
-- Here MySQL 9.6 deletes Y too, and leaves the row of pin without its parent.
DELETE IGNORE FROM a;
SELECT ROW_COUNT();
-- => 1
SELECT * FROM b ORDER BY id;
-- => 2 | Y
-- => 3 | Y
-- => 5 | NULL
SELECT * FROM c ORDER BY b;
-- => NULL
-- => 2
CREATE TABLE tree (id INT PRIMARY KEY, up INT, FOREIGN KEY (up) REFERENCES tree (id) ON UPDATE CASCADE ON DELETE CASCADE);
INSERT INTO tree WITH RECURSIVE s (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < 20) SELECT n, NULLIF(n - 1, 0) FROM s;
UPDATE tree SET id = 0 WHERE id = 1;
-- !! 1451
DELETE FROM tree WHERE id = 5;
-- !! 3008
DELETE FROM tree WHERE id = 6;
DELETE FROM tree;
SELECT COUNT(*) FROM tree;
-- => 0
