-- GET DIAGNOSTICS, SIGNAL and RESIGNAL.
CREATE TABLE t (id INT PRIMARY KEY);
INSERT IGNORE INTO t VALUES (1), (1), (2);
GET DIAGNOSTICS @count = NUMBER, @rows = ROW_COUNT;
GET DIAGNOSTICS CONDITION 1 @number = MYSQL_ERRNO, @state = RETURNED_SQLSTATE, @origin = CLASS_ORIGIN;
GET DIAGNOSTICS CONDITION 5 @number = MYSQL_ERRNO;
SHOW ERRORS;
-- => Error | 1758 | Invalid condition number
SELECT @count, @rows, @number, @state, @origin;
-- => 1 | 2 | 1062 | 23000 | ISO 9075
SIGNAL SQLSTATE '45001' SET MESSAGE_TEXT = 'mine', TABLE_NAME = 't';
-- !! 1644
GET DIAGNOSTICS CONDITION 1 @state = RETURNED_SQLSTATE, @table = TABLE_NAME, @text = MESSAGE_TEXT;
SELECT @state, @table, @text;
-- => 45001 | t | mine
GET STACKED DIAGNOSTICS @count = NUMBER;
-- !! 3004
RESIGNAL;
-- !! 1645
DELIMITER //
CREATE PROCEDURE stacked() BEGIN
  DECLARE current_count, first_number INT;
  DECLARE EXIT HANDLER FOR SQLEXCEPTION BEGIN
    DELETE FROM t;
    GET CURRENT DIAGNOSTICS current_count = NUMBER;
    GET STACKED DIAGNOSTICS CONDITION 1 first_number = MYSQL_ERRNO;
    SET @seen = CONCAT(current_count, ' ', first_number);
    RESIGNAL SQLSTATE '45000' SET MYSQL_ERRNO = 5000;
  END;
  INSERT INTO t VALUES (1);
END//
CREATE PROCEDURE twice() BEGIN DECLARE CONTINUE HANDLER FOR 1062 BEGIN END; DECLARE EXIT HANDLER FOR 1062 BEGIN END; END//
-- !! 1413
DELIMITER ;
CALL stacked();
-- !! 5000
SHOW ERRORS;
-- => Error | 1062 | Duplicate entry '1' for key 't.PRIMARY'
-- => Error | 5000 | Duplicate entry '1' for key 't.PRIMARY'
SELECT @seen;
-- => 0 1062
SELECT id INTO @none FROM t;
-- => (no rows)
SHOW WARNINGS;
-- => Warning | 1329 | No data - zero rows fetched, selected, or processed
SELECT 1, 2 INTO @none;
-- !! 1222
SELECT * FROM (SELECT 1 UNION SELECT 2) AS two INTO @none;
-- !! 1172
SELECT 3 INTO undeclared;
-- !! 1327
