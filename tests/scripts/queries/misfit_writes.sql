-- What a column stores for a value that it cannot hold.
CREATE TABLE odd (id INT PRIMARY KEY, f FLOAT, d DOUBLE, e ENUM('a', 'b') NOT NULL);
INSERT INTO odd (id, f) VALUES (1, 'x');
-- !! 1366
INSERT INTO odd (id, d) VALUES (1, '1x');
-- !! 1366
INSERT IGNORE INTO odd VALUES (1, 'x', '1x', NULL);
INSERT INTO odd (id) VALUES (2);
SELECT id, f, d, e + 0 FROM odd ORDER BY id;
-- => 1 | 0 | 1 | 0
-- => 2 | NULL | NULL | 1
-- REPLACE deletes no row that its view does not show.
CREATE VIEW first_only AS SELECT id, e FROM odd WHERE id = 1;
REPLACE INTO first_only VALUES (2, 'b');
-- !! 3059
REPLACE INTO first_only VALUES (1, 'b');
SELECT id, e FROM odd ORDER BY id;
-- => 1 | b
-- => 2 | a
