-- A trigger or a function has savepoints of its own, which end with it.
CREATE TABLE log (line VARCHAR(10));
CREATE TABLE job (id INT);
DELIMITER //
CREATE TRIGGER tries AFTER INSERT ON job FOR EACH ROW BEGIN
  INSERT INTO log VALUES ('kept'); SAVEPOINT s; INSERT INTO log VALUES ('undone'); ROLLBACK TO s;
END//
CREATE FUNCTION reaches_out() RETURNS INT DETERMINISTIC BEGIN ROLLBACK TO s; RETURN 1; END//
DELIMITER ;
INSERT INTO job VALUES (1), (2);
SELECT line, COUNT(*) FROM log GROUP BY line;
-- => kept | 2
BEGIN;
SAVEPOINT s;
INSERT INTO job VALUES (3);
SELECT reaches_out();
-- !! 1305
ROLLBACK TO s;
COMMIT;
SELECT (SELECT COUNT(*) FROM job), (SELECT COUNT(*) FROM log);
-- => 2 | 2
