-- LOCK TABLES follows a table to its new name.
CREATE TABLE live (id INT);
CREATE TABLE ghost (id INT);
INSERT INTO ghost VALUES (1);
LOCK TABLES live WRITE, ghost WRITE;
RENAME TABLE live TO old, ghost TO live;
ALTER TABLE old RENAME TO older;
INSERT INTO older VALUES (2);
SELECT id FROM live;
-- => 1
-- @use a.other
-- @send
SELECT id FROM older;
-- @use a
INSERT INTO older VALUES (3);
UNLOCK TABLES;
-- @use a.other
-- @reap
-- => 2
-- => 3
