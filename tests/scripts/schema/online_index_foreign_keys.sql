-- An index is built without locking the tables at the other ends of foreign keys.
CREATE TABLE parent (id INT PRIMARY KEY, k INT);
CREATE TABLE child (id INT PRIMARY KEY, parent_id INT, k INT, FOREIGN KEY (parent_id) REFERENCES parent (id) ON DELETE CASCADE);
INSERT INTO parent VALUES (1, 1), (2, 2), (3, 3);
INSERT INTO child VALUES (1, 1, 1), (2, 2, 2), (3, 3, 3);

-- The parent's writer cascades into the child while the build waits for it.
BEGIN;
UPDATE parent SET k = 10 WHERE id = 1;
-- @use a.ddl
-- @send
CREATE INDEX by_k ON parent (k);
-- @use a
DELETE FROM parent WHERE id = 2;
COMMIT;
-- @use a.ddl
-- @reap

-- The child's writer checks the parent, which others can write too.
-- @use a
BEGIN;
UPDATE child SET k = 10 WHERE id = 1;
-- @use a.ddl
-- @send
CREATE INDEX by_k ON child (k);
-- @use a.other
SET lock_wait_timeout = 1;
INSERT INTO parent VALUES (4, 4);
-- @use a
INSERT INTO child VALUES (4, 4, 4);
COMMIT;
-- @use a.ddl
-- @reap

-- A statement that began before the parent was rewritten still checks it.
-- @use a
BEGIN;
UPDATE child SET k = 30 WHERE id = 3;
-- @use a.other
-- @send
UPDATE child SET parent_id = 9 WHERE id = 3;
-- @use a.ddl
ALTER TABLE parent MODIFY k VARCHAR(9);
INSERT INTO parent VALUES (9, 9);
-- @use a
COMMIT;
-- @use a.other
-- @reap
SELECT k, parent_id FROM child WHERE k > 0 ORDER BY k;
-- => 4 | 4
-- => 10 | 1
-- => 30 | 9
CALL layer_verify();
