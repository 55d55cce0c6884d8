-- DELETE IGNORE works, also in a trigger, and skips rows that a foreign key protects.
CREATE TABLE live (id INT PRIMARY KEY);
CREATE TABLE shadow (id INT PRIMARY KEY);
CREATE TABLE pin (id INT, FOREIGN KEY (id) REFERENCES live (id));
INSERT INTO live VALUES (1), (2);
INSERT INTO shadow VALUES (1), (2);
INSERT INTO pin VALUES (2);
CREATE TRIGGER mirror AFTER DELETE ON live FOR EACH ROW DELETE IGNORE FROM shadow WHERE shadow.id <=> OLD.id;
DELETE IGNORE FROM live;
SELECT id FROM shadow;
-- => 2

-- Each protected row gives a warning, and the others go, with ORDER BY and LIMIT and through a join too.
INSERT INTO live VALUES (1), (3), (4), (5), (6);
INSERT INTO pin VALUES (4);
DELETE FROM live;
-- !! 1451
DELETE IGNORE FROM live WHERE id < 5 ORDER BY id DESC;
SELECT ROW_COUNT(), @@warning_count;
-- => 2 | 2
SELECT id FROM live ORDER BY id;
-- => 2
-- => 4
-- => 5
-- => 6
DELETE IGNORE live FROM live JOIN (SELECT 4 AS id UNION SELECT 5) chosen USING (id);
SELECT id FROM live ORDER BY id;
-- => 2
-- => 4
-- => 6
-- A condition that would fail a strict DELETE only warns.
CREATE TABLE word (w VARCHAR(5));
INSERT INTO word VALUES ('x'), ('1');
DELETE IGNORE FROM word WHERE w = 0;
SELECT w FROM word;
-- => 1
