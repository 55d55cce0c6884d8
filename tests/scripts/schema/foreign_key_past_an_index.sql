-- A plain index ends with the primary key, and a foreign key may refer to those columns too.
CREATE TABLE parent (a INT, b VARCHAR(5), c INT, tag INT, PRIMARY KEY (a, b, c), KEY by_tag (tag, a));
INSERT INTO parent VALUES (1, 'x', 3, 7), (1, 'y', 3, 7), (2, 'z', 3, 7);
CREATE TABLE child (tag INT, a INT, b VARCHAR(5));
INSERT INTO child VALUES (7, 1, 'z');
ALTER TABLE child ADD FOREIGN KEY (tag, a, b) REFERENCES parent (tag, a, b) ON DELETE CASCADE;
-- !! 1452
UPDATE child SET b = 'X';
ALTER TABLE child ADD FOREIGN KEY (tag, a, b) REFERENCES parent (tag, a, b) ON DELETE CASCADE;
INSERT INTO child VALUES (7, 1, 'y'), (7, 2, 'z');
INSERT INTO child VALUES (7, 2, 'y');
-- !! 1452
DELETE FROM parent WHERE b = 'y';
SELECT b FROM child ORDER BY b;
-- => X
-- => z
ALTER TABLE parent DROP INDEX by_tag;
-- !! 1553
ALTER TABLE parent DROP PRIMARY KEY;
-- !! 1553
CREATE TABLE skips (tag INT, a INT, c INT, FOREIGN KEY (tag, a, c) REFERENCES parent (tag, a, c));
-- !! 1822
