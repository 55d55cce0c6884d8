-- With foreign_key_checks off, the ends of a key move to another character set one after the other.
CREATE TABLE parent (k VARCHAR(9) PRIMARY KEY) CHARACTER SET latin1;
CREATE TABLE child (k VARCHAR(9), n INT, FOREIGN KEY (k) REFERENCES parent (k) ON DELETE CASCADE) CHARACTER SET latin1;
INSERT INTO parent VALUES ('é');
INSERT INTO child VALUES ('é', 1);
ALTER TABLE parent CONVERT TO CHARACTER SET utf8mb4;
-- !! 3780
SET foreign_key_checks = 0;
ALTER TABLE parent CONVERT TO CHARACTER SET utf8mb4;
ALTER TABLE child MODIFY k INT;
-- !! 3780
CREATE TABLE late (k VARCHAR(9), FOREIGN KEY (k) REFERENCES parent (k)) CHARACTER SET latin1;
-- !! 3780

-- Meanwhile a write that needs the key is refused, and leaves no orphan.
SET foreign_key_checks = 1;
DELETE FROM parent;
-- !! 3780
INSERT INTO child VALUES ('é', 2);
-- !! 3780
UPDATE child SET n = 3;
INSERT INTO parent VALUES ('b');

SET foreign_key_checks = 0;
ALTER TABLE child CONVERT TO CHARACTER SET utf8mb4;
SET foreign_key_checks = 1;
INSERT INTO child VALUES ('b', 4);
DELETE FROM parent WHERE k = 'é';
SELECT * FROM child;
-- => b | 4
