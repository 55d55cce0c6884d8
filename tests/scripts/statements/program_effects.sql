-- What a program's statements leave for the next: handlers, variables and ROW_COUNT().
CREATE TABLE t (id INT PRIMARY KEY);
DELIMITER //
CREATE PROCEDURE notes()
BEGIN
  DECLARE CONTINUE HANDLER FOR SQLWARNING SET @log = CONCAT(@log, ' warning');
  DECLARE CONTINUE HANDLER FOR 1050 SET @log = CONCAT(@log, ' exists');
  SET @log = 'start';
  DROP TEMPORARY TABLE IF EXISTS missing;
  CREATE TABLE IF NOT EXISTS t (id INT);
  SELECT @log;
END//
CREATE PROCEDURE failed_assignments()
BEGIN
  DECLARE a, b, c INT DEFAULT 1;
  DECLARE CONTINUE HANDLER FOR SQLEXCEPTION BEGIN END;
  SET a = (SELECT 1 UNION SELECT 2);
  SELECT 'x' INTO b;
  SELECT 2 INTO c FROM missing;
  SELECT a, b, c;
END//
CREATE PROCEDURE counts()
BEGIN
  DECLARE a, b INT;
  INSERT INTO t VALUES (1), (2);
  SET a = 0, a = ROW_COUNT();
  SET @c = ROW_COUNT();
  SET b = ROW_COUNT();
  SELECT a, @c, b;
END//
DELIMITER ;
CALL notes();
-- => start exists
CALL failed_assignments();
-- => NULL | NULL | 1
CALL counts();
-- => 2 | 2 | 0
