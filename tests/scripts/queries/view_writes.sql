-- Inserts, updates and deletes pass through a view of one table.
CREATE TABLE customer (id INT PRIMARY KEY, name VARCHAR(9), region INT DEFAULT 1);
CREATE VIEW client AS SELECT id, name AS title FROM customer;
INSERT INTO client VALUES (1, 'one'), (2, 'two');
UPDATE client SET title = 'uno' WHERE id = 1;
DELETE FROM client WHERE title = 'two';
SELECT id, name, region FROM customer;
-- => 1 | uno | 1

-- A view's condition limits what is changed. CHECK OPTION also limits what is written, LOCAL by its own view alone.
CREATE VIEW near AS SELECT * FROM customer WHERE region < 5;
CREATE VIEW own_check AS SELECT * FROM near WHERE id < 100 WITH LOCAL CHECK OPTION;
CREATE VIEW all_checks AS SELECT * FROM near WHERE id < 100 WITH CHECK OPTION;
INSERT INTO own_check VALUES (3, 'far', 9);
INSERT INTO own_check VALUES (100, 'late', 1);
-- !! 1369
INSERT INTO all_checks VALUES (4, 'far', 9);
-- !! 1369
INSERT IGNORE INTO all_checks VALUES (4, 'far', 9), (5, 'five', 2);
UPDATE all_checks SET region = region + 3;
-- !! 1369
INSERT INTO all_checks VALUES (5, 'x', 1) ON DUPLICATE KEY UPDATE region = 7;
-- !! 1369
UPDATE near SET name = 'near';
REPLACE INTO client VALUES (5, 'again');
SELECT id, name, region FROM customer ORDER BY id;
-- => 1 | near | 1
-- => 3 | far | 9
-- => 5 | again | 1
DELETE FROM near ORDER BY id DESC LIMIT 1;
SELECT id FROM customer ORDER BY id;
-- => 1
-- => 3
-- A join view changes one of its tables at a time, and deletes from none.
CREATE TABLE area (region INT PRIMARY KEY, label VARCHAR(9));
INSERT INTO area VALUES (1, 'home');
CREATE VIEW placed AS SELECT id, name, label FROM customer JOIN area USING (region);
UPDATE placed SET name = label;
SELECT name FROM customer WHERE id = 1;
-- => home
UPDATE placed SET name = 'a', label = 'b';
-- !! 1393
DELETE FROM placed;
-- !! 1395
-- A computed column, a group and a hidden column cannot be written.
CREATE VIEW loud AS SELECT id, UPPER(name) AS shout FROM customer;
CREATE VIEW counted AS SELECT region, COUNT(*) AS n FROM customer GROUP BY region;
UPDATE loud SET shout = 'x';
-- !! 1348
UPDATE counted SET region = 1;
-- !! 1288
INSERT INTO counted (region) VALUES (1);
-- !! 1471
UPDATE client SET region = 2;
-- !! 1054
