-- The subqueries of a write's triggers and functions, and those of SET, wait for the newest row.
CREATE TABLE source (id INT PRIMARY KEY, x INT);
CREATE TABLE target (id INT PRIMARY KEY, x INT);
INSERT INTO source VALUES (1, 10), (2, 10);
INSERT INTO target VALUES (1, 0), (2, 0);
CREATE FUNCTION first_x() RETURNS INT READS SQL DATA RETURN (SELECT x FROM source WHERE id = 1);
CREATE TRIGGER copies BEFORE INSERT ON target FOR EACH ROW SET NEW.x = (SELECT x FROM source WHERE id = 1);
BEGIN;
SELECT x FROM source WHERE id = 1;
-- => 10
-- @use a.other
BEGIN;
UPDATE source SET x = 11 WHERE id = 1;
-- @use a.reader
SELECT first_x();
-- => 10
-- @use a
-- @send
INSERT INTO target VALUES (3, 0);
-- @use a.other
COMMIT;
-- @use a
-- @reap
UPDATE target SET x = first_x() WHERE id = 1;
SELECT * FROM target;
-- => 1 | 11
-- => 2 | 0
-- => 3 | 11
SET @x = (SELECT x FROM source WHERE id = 1);
SELECT @x, first_x();
-- => 11 | 10
ROLLBACK;

-- At READ COMMITTED a joined UPDATE and a DELETE still lock the rows that they only read.
SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED;
-- @use a.other
BEGIN;
UPDATE source SET x = 12 WHERE id = 2;
-- @use a
-- @send
DELETE FROM target WHERE id IN (SELECT id FROM source WHERE x = 10);
-- @use a.other
COMMIT;
BEGIN;
-- @use a
-- @reap
-- @use a.other
UPDATE source SET x = 13 WHERE id = 2;
-- @use a
INSERT INTO target SELECT id + 10, x FROM source WHERE id = 2;
-- @send
UPDATE target JOIN (SELECT id, x FROM source ORDER BY id LIMIT 2) s USING (id) SET target.x = s.x;
-- @use a.other
COMMIT;
-- @use a
-- @reap
SELECT * FROM target;
-- => 1 | 11
-- => 2 | 13
-- => 12 | 11
