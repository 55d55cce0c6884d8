-- With layer_as_of the whole connection reads one moment, writes nothing, and holds up nobody.
CREATE DATABASE gone;
CREATE TABLE gone.t (id INT AUTO_INCREMENT PRIMARY KEY, v INT);
INSERT INTO gone.t (v) VALUES (10);
CREATE VIEW gone.w AS SELECT v FROM gone.t;
CREATE PROCEDURE gone.p () SELECT 'then';
CREATE TABLE kept (id INT PRIMARY KEY);
CALL layer_pin('then');
DROP DATABASE gone;
CREATE TABLE later (id INT PRIMARY KEY);
BEGIN;
SET layer_as_of = 'then';
-- !! 1568
ROLLBACK;
SET layer_as_of = 'then';
SELECT @@layer_as_of;
-- => then
SHOW TABLES;
-- => kept
SELECT * FROM later;
-- !! 1146
SELECT v FROM gone.w;
-- => 10
CALL gone.p();
-- => then
SELECT column_name FROM information_schema.columns WHERE table_schema = 'gone' AND table_name = 't' ORDER BY ordinal_position;
-- => id
-- => v
DELETE FROM kept;
-- !! 1792
DROP TABLE kept;
-- !! 1792
CREATE USER nobody;
-- !! 1792
CALL layer_restore_table('kept', 'then', 'again');
-- !! 1792
START TRANSACTION READ WRITE;
INSERT INTO kept VALUES (1);
-- !! 1792
COMMIT;
LOCK TABLES kept READ;
-- @use a.writer
INSERT INTO kept VALUES (1);
-- @use a
SELECT COUNT(*) FROM kept LOCK IN SHARE MODE;
-- => 0
UNLOCK TABLES;
SET layer_as_of = DEFAULT;
SELECT COUNT(*) FROM kept;
-- => 1
