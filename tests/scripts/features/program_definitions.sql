-- Triggers keep their order, routines their characteristics, and events their schedule.
CREATE TABLE t (v VARCHAR(9));
CREATE TRIGGER b BEFORE INSERT ON t FOR EACH ROW SET NEW.v = CONCAT(NEW.v, 'b');
CREATE TRIGGER d BEFORE INSERT ON t FOR EACH ROW SET NEW.v = CONCAT(NEW.v, 'd');
CREATE TRIGGER a BEFORE INSERT ON t FOR EACH ROW PRECEDES b SET NEW.v = CONCAT(NEW.v, 'a');
CREATE TRIGGER c BEFORE INSERT ON t FOR EACH ROW FOLLOWS b SET NEW.v = CONCAT(NEW.v, 'c');
CREATE TRIGGER e AFTER INSERT ON t FOR EACH ROW FOLLOWS b SET @x = 1;
-- !! 3011
DROP TRIGGER b;
INSERT INTO t VALUES ('');
SELECT v FROM t;
-- => acd
SELECT trigger_name, action_order FROM information_schema.triggers WHERE trigger_schema = 'test' ORDER BY action_order;
-- => a | 1
-- => c | 2
-- => d | 3
CREATE PROCEDURE p(IN a INT, OUT b VARCHAR(5)) COMMENT 'first' SET b = a;
ALTER PROCEDURE p SQL SECURITY INVOKER READS SQL DATA;
SELECT security_type, sql_data_access, routine_comment, routine_definition FROM information_schema.routines WHERE routine_schema = 'test';
-- => INVOKER | READS SQL DATA | first | SET b = a
SELECT parameter_mode, parameter_name, dtd_identifier FROM information_schema.parameters WHERE specific_schema = 'test' ORDER BY ordinal_position;
-- => IN | a | int
-- => OUT | b | varchar(5)
CREATE EVENT e ON SCHEDULE EVERY '1:30' HOUR_MINUTE STARTS '2035-01-01' + INTERVAL 1 DAY DISABLE DO SET @x = 1;
ALTER EVENT e ON COMPLETION PRESERVE RENAME TO f;
SELECT event_name, interval_value, interval_field, starts, status, on_completion FROM information_schema.events WHERE event_schema = 'test';
-- => f | '1:30' | HOUR_MINUTE | 2035-01-02 00:00:00 | DISABLED | PRESERVE
CREATE EVENT g ON SCHEDULE EVERY 0 DAY DO SET @x = 1;
-- !! 1542
CREATE EVENT g ON SCHEDULE EVERY 1 DAY STARTS '2035-01-02' ENDS '2035-01-01' DO SET @x = 1;
-- !! 1543
CREATE EVENT g ON SCHEDULE AT '2001-01-01' DO SET @x = 1;
DROP EVENT g;
-- !! 1539
