-- An index is built beside the table's writers, and has all that they commit meanwhile.
CREATE TABLE t (id INT PRIMARY KEY, k INT, note VARCHAR(20));
INSERT INTO t VALUES (1, 10, 'a'), (2, 20, 'b'), (3, 30, 'c');
BEGIN;
UPDATE t SET k = 50 - k WHERE id > 1;
-- @use a.ddl
-- @send
CREATE UNIQUE INDEX by_k ON t (k) LOCK = NONE;
-- @use a
DELETE FROM t WHERE id = 1;
INSERT INTO t VALUES (4, 10, 'd');
COMMIT;
-- @use a.ddl
-- @reap
SELECT k, id FROM t WHERE k > 0 ORDER BY k;
-- => 10 | 4
-- => 20 | 3
-- => 30 | 2
CALL layer_verify();

-- A duplicate that arrives during the build fails the build, not the writer.
-- @use a
BEGIN;
INSERT INTO t VALUES (5, 5, 'b');
-- @use a.ddl
-- @send
ALTER TABLE t ADD UNIQUE by_note (note), ALGORITHM = INPLACE, LOCK = NONE;
-- @use a
COMMIT;
-- @use a.ddl
-- @reap
-- !! 1062 by_note

-- What must block refuses LOCK=NONE, and changes nothing.
CREATE TABLE parent (id INT PRIMARY KEY);
ALTER TABLE t MODIFY k VARCHAR(9), LOCK = NONE;
-- !! 1846 LOCK=SHARED
ALTER TABLE t ADD CHECK (k > 0), LOCK NONE;
-- !! 1846
ALTER TABLE t ADD FOREIGN KEY (k) REFERENCES parent (id), LOCK = NONE;
-- !! 1846 foreign_key_checks
ALTER TABLE t ADD extra INT, LOCK = NONE;
DROP INDEX by_k ON t LOCK = NONE;
ALTER TABLE t MODIFY k VARCHAR(9), LOCK = SHARED;
-- @crash a
-- @start a
CALL layer_verify();
