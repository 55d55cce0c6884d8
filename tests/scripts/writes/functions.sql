-- Stored functions: their types, their effects, and what they may not do.
CREATE TABLE t (id INT PRIMARY KEY);
CREATE TABLE log (n INT);
INSERT INTO t VALUES (1), (2), (3);
DELIMITER //
CREATE FUNCTION noted(n INT) RETURNS INT MODIFIES SQL DATA BEGIN
  INSERT INTO log VALUES (n);
  IF n > 2 THEN SIGNAL SQLSTATE '45000'; END IF;
  RETURN (SELECT COUNT(*) FROM log);
END//
CREATE FUNCTION maybe(n INT) RETURNS CHAR(2) DETERMINISTIC BEGIN IF n > 0 THEN RETURN n; END IF; END//
CREATE FUNCTION again(n INT) RETURNS INT RETURN again(n)//
CREATE FUNCTION never() RETURNS INT BEGIN END//
-- !! 1320
CREATE FUNCTION shows() RETURNS INT BEGIN SELECT 1; RETURN 1; END//
-- !! 1415
CREATE PROCEDURE sum_to(n INT) BEGIN
  DECLARE total INT DEFAULT 0;
  WHILE n > 0 DO SET total = total + maybe(n), n = n - 1; END WHILE;
  SELECT total;
END//
DELIMITER ;
SELECT noted(id) FROM t WHERE id < 3 ORDER BY id;
-- => 1
-- => 2
SELECT SUM(noted(id)) FROM t;
-- !! 1644
SELECT COUNT(*) FROM log;
-- => 2
UPDATE log SET n = noted(n);
-- !! 1442
SET @v = noted(0);
SELECT @v, test.maybe(12), maybe(1.6);
-- => 3 | 12 | 2
SELECT maybe(123);
-- !! 1406
SELECT maybe(0);
-- !! 1321
SELECT maybe();
-- !! 1318
SELECT again(1);
-- !! 1424
CALL sum_to(4);
-- => 10
-- A plan that calls a function does not outlive it.
PREPARE s FROM 'SELECT maybe(5)';
EXECUTE s;
-- => 5
DROP FUNCTION maybe;
EXECUTE s;
-- !! 1305
CREATE FUNCTION maybe(n INT) RETURNS DECIMAL(4,2) RETURN n / 2;
EXECUTE s;
-- => 2.50
ALTER FUNCTION maybe COMMENT 'half' SQL SECURITY INVOKER;
SELECT routine_type, routine_comment, security_type FROM information_schema.routines WHERE routine_schema = 'test' AND routine_name = 'maybe';
-- => FUNCTION | half | INVOKER
