-- Writes through views, and their CHECK OPTION.
CREATE TABLE t (id INT PRIMARY KEY, n INT, must INT NOT NULL DEFAULT 0);
CREATE TABLE u (id INT PRIMARY KEY, label CHAR(1) NOT NULL);
INSERT INTO u VALUES (1, 'a'), (2, 'b');
CREATE VIEW low AS SELECT id, n FROM t WHERE n < 10;
CREATE VIEW own AS SELECT * FROM low WHERE n > 0 WITH LOCAL CHECK OPTION;
CREATE VIEW each_one AS SELECT * FROM low WHERE n > 0 WITH CHECK OPTION;
INSERT INTO own VALUES (1, 5), (2, 50);
INSERT INTO own VALUES (3, 0);
-- !! 1369
INSERT INTO each_one VALUES (3, 50);
-- !! 1369
INSERT IGNORE INTO each_one VALUES (3, 3), (4, NULL);
UPDATE each_one SET n = n + 5;
-- !! 1369
UPDATE IGNORE each_one SET n = n + 5;
INSERT INTO each_one VALUES (1, 1) ON DUPLICATE KEY UPDATE n = -1;
-- !! 1369
CREATE VIEW doubled AS SELECT id, n, n * 2 AS twice FROM t;
CREATE VIEW small AS SELECT * FROM doubled WHERE twice < 12 WITH CHECK OPTION;
UPDATE small SET n = 6;
-- !! 1369
UPDATE small SET n = twice - 6;
UPDATE doubled SET twice = 1;
-- !! 1348
INSERT INTO doubled (id) VALUES (9);
-- !! 1471
CREATE VIEW known AS SELECT * FROM t WHERE n IN (SELECT id + 3 FROM u) WITH CHECK OPTION;
UPDATE known SET n = n + 1;
UPDATE known SET n = n + 1;
-- !! 1369
CREATE VIEW joined AS SELECT t.id, n, label FROM t JOIN u ON u.id = t.id;
UPDATE joined SET label = 'z' WHERE n = 50;
UPDATE joined SET label = 'y', n = 0;
-- !! 1393
INSERT INTO joined (id, n) VALUES (7, 7);
INSERT INTO joined VALUES (8, 8, 'c');
-- !! 1394
DELETE FROM joined;
-- !! 1395
CREATE VIEW counted AS SELECT n, COUNT(*) AS c FROM t GROUP BY n;
UPDATE counted SET n = 1;
-- !! 1288
DELETE FROM counted;
-- !! 1288
CREATE VIEW ids AS SELECT id FROM u;
INSERT INTO ids VALUES (3);
-- !! 1423
DELETE FROM low WHERE id > 3;
SELECT * FROM t ORDER BY id;
-- => 1 | 5 | 0
-- => 2 | 50 | 0
-- => 3 | 8 | 0
SELECT * FROM u ORDER BY id;
-- => 1 | a
-- => 2 | z
-- A view means its own table, even under a temporary one, and keeps to itself the ids that it does not show.
CREATE TABLE numbered (id INT AUTO_INCREMENT PRIMARY KEY, n INT);
CREATE VIEW unnumbered AS SELECT n FROM numbered;
CREATE TEMPORARY TABLE numbered (n INT);
INSERT INTO unnumbered VALUES (1);
SELECT LAST_INSERT_ID(), (SELECT COUNT(*) FROM numbered), n FROM unnumbered;
-- => 0 | 0 | 1

-- CHECK OPTION holds a new row to the join's condition too.
CREATE TABLE owner (id INT PRIMARY KEY);
CREATE TABLE owned (id INT PRIMARY KEY, owner INT);
INSERT INTO owner VALUES (1);
CREATE VIEW with_owner AS SELECT owned.id, owned.owner FROM owned JOIN owner ON owner.id = owned.owner WITH CHECK OPTION;
INSERT INTO with_owner (id, owner) VALUES (1, 9);
-- !! 1369
INSERT INTO with_owner (id, owner) VALUES (2, 1);
SELECT * FROM owned;
-- => 2 | 1
