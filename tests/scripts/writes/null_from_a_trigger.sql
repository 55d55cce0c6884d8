-- A NULL that a trigger assigns to a NOT NULL column fails outside a strict mode too.
SET sql_mode = '';
CREATE TABLE t (id INT PRIMARY KEY, n INT NOT NULL, step INT);
CREATE TRIGGER adding BEFORE INSERT ON t FOR EACH ROW SET NEW.n = NULLIF(NEW.step, 1);
CREATE TRIGGER mending BEFORE INSERT ON t FOR EACH ROW SET NEW.n = IF(NEW.id = 9, 9, NEW.n);
CREATE TRIGGER changing BEFORE UPDATE ON t FOR EACH ROW SET NEW.n = NULLIF(NEW.step, 1);
INSERT INTO t VALUES (1, 5, 2), (2, 5, 1);
-- !! 1048
REPLACE INTO t VALUES (1, 5, 2), (2, 5, 1);
-- !! 1048
INSERT INTO t SELECT 2, 5, 1;
-- !! 1048
INSERT INTO t VALUES (1, NULL, 2), (9, 5, 1);
UPDATE t SET step = 1;
-- !! 1048
INSERT INTO t VALUES (1, 5, 2), (3, 5, 2) ON DUPLICATE KEY UPDATE step = 1;
-- !! 1048
SELECT * FROM t ORDER BY id;
-- => 1 | 2 | 2
-- => 9 | 9 | 1
-- The statement's own NULL becomes zero.
CREATE TABLE u (n INT NOT NULL);
CREATE TRIGGER watching BEFORE INSERT ON u FOR EACH ROW SET @seen = NEW.n;
INSERT INTO u VALUES (NULL), (1);
SELECT n FROM u ORDER BY n;
-- => 0
-- => 1
