-- What a trigger sees of its row and its statement, and what it may not do.
CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, n INT NOT NULL, twice INT AS (n * 2) STORED);
CREATE TABLE log (seq INT AUTO_INCREMENT PRIMARY KEY, what VARCHAR(40)) AUTO_INCREMENT = 100;
DELIMITER //
CREATE PROCEDURE bump(INOUT n INT) SET n = n + 1//
CREATE TRIGGER fill BEFORE INSERT ON t FOR EACH ROW BEGIN
  DECLARE CONTINUE HANDLER FOR 1146 SET NEW.n = COALESCE(NEW.n, 7);
  DELETE FROM missing;
  IF NEW.n < 0 THEN SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'negative'; END IF;
  INSERT INTO log (what) VALUES (CONCAT('before ', NEW.id));
END//
CREATE TRIGGER first BEFORE INSERT ON t FOR EACH ROW PRECEDES fill CALL bump(NEW.n)//
CREATE TRIGGER done AFTER INSERT ON t FOR EACH ROW INSERT INTO log (what) VALUES (CONCAT_WS(' ', 'after', NEW.id, NEW.twice))//
CREATE TRIGGER touched AFTER UPDATE ON t FOR EACH ROW SET @touched = @touched + 1//
DELIMITER ;
INSERT INTO t (n) VALUES (NULL), (1);
SELECT LAST_INSERT_ID(), ROW_COUNT(), @@warning_count;
-- => 1 | 2 | 0
INSERT IGNORE INTO t (n) VALUES (1), (-5);
-- !! 1644
SELECT * FROM t ORDER BY id;
-- => 1 | 7 | 14
-- => 2 | 2 | 4
SELECT what FROM log ORDER BY seq;
-- => before 0
-- => after 1 14
-- => before 0
-- => after 2 4
SET @touched = 0;
UPDATE t SET n = 7;
SELECT ROW_COUNT(), @touched;
-- => 1 | 2
INSERT INTO t (n) SELECT seq FROM log;
-- !! 1442
CREATE TRIGGER bad AFTER INSERT ON t FOR EACH ROW SET NEW.n = 1;
-- !! 1362
CREATE TRIGGER bad BEFORE UPDATE ON t FOR EACH ROW SET OLD.n = 1;
-- !! 1362
CREATE TRIGGER bad BEFORE INSERT ON t FOR EACH ROW SET @a = OLD.n;
-- !! 1363
CREATE TRIGGER bad BEFORE INSERT ON t FOR EACH ROW SET @a = NEW.missing;
-- !! 1054
CREATE TRIGGER bad BEFORE INSERT ON t FOR EACH ROW SELECT 1;
-- !! 1415
CREATE TRIGGER bad BEFORE INSERT ON t FOR EACH ROW COMMIT;
-- !! 1422
-- A trigger keeps the sql_mode that it was made in.
SET sql_mode = '';
CREATE TRIGGER lenient AFTER DELETE ON t FOR EACH ROW INSERT INTO log (what) VALUES (REPEAT('x', 50));
SET sql_mode = DEFAULT;
DELETE FROM t LIMIT 1;
SELECT MAX(LENGTH(what)) FROM log;
-- => 40
-- An upsert whose change a trigger takes back counts one row, and one that changes nothing counts none.
CREATE TABLE capped (id INT PRIMARY KEY, b INT);
INSERT INTO capped VALUES (3, 0);
CREATE TRIGGER cap BEFORE UPDATE ON capped FOR EACH ROW SET NEW.b = IF(NEW.b > 3, OLD.b, NEW.b);
INSERT INTO capped VALUES (3, 4) ON DUPLICATE KEY UPDATE b = VALUES(b);
SELECT ROW_COUNT();
-- => 1
INSERT INTO capped VALUES (3, 0) ON DUPLICATE KEY UPDATE b = VALUES(b);
SELECT ROW_COUNT();
-- => 0
