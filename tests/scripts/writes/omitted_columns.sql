-- A BEFORE INSERT trigger sees NULL in a NOT NULL column that has neither a value nor a default.
CREATE TABLE t (id INT PRIMARY KEY, code VARCHAR(9) NOT NULL, kind ENUM('a', 'b') NOT NULL, n INT NOT NULL DEFAULT 3);
DELIMITER //
CREATE TRIGGER fill BEFORE INSERT ON t FOR EACH ROW BEGIN
  SET @seen = JSON_ARRAY(NEW.code, NEW.kind, NEW.n);
  IF NEW.code IS NULL AND NEW.id < 3 THEN SET NEW.code = CONCAT('c', NEW.id); END IF;
END//
DELIMITER ;
INSERT INTO t (id) VALUES (1), (2);
SELECT @seen;
-- => [null, null, 3]
INSERT INTO t (id) VALUES (3);
-- !! 1364
INSERT IGNORE INTO t (id) VALUES (4);
SELECT id, QUOTE(code), kind FROM t ORDER BY id;
-- => 1 | 'c1' | a
-- => 2 | 'c2' | a
-- => 4 | '' | a

-- DEFAULT gives an ENUM its first member, which the trigger sees.
INSERT INTO t (id, code, kind) VALUES (5, 'e', DEFAULT);
SELECT @seen;
-- => ["e", "a", 3]
