-- An index of a prefix finds what a scan finds, also where the first characters do not have the first weights.
-- MySQL 9.6 gives these rows without the index, and misses some through it.
CREATE TABLE street (id INT PRIMARY KEY, name VARCHAR(20), n INT, KEY (name(5), n));
INSERT INTO street VALUES (1, 'Große Allee', 1), (2, 'Grosse Allee', 1), (3, 'Grosse Allee', 2), (4, 'Großes Tor', 1), (5, 'Grosz', 1);
SELECT GROUP_CONCAT(id ORDER BY id) FROM street FORCE INDEX (name) WHERE name = 'Grosse Allee' AND n = 1;
-- => 1,2
SELECT GROUP_CONCAT(id ORDER BY id) FROM street FORCE INDEX (name) WHERE name IN ('Große Allee', 'Grosz');
-- => 1,2,3,5
SELECT GROUP_CONCAT(id ORDER BY id) FROM street FORCE INDEX (name) WHERE name <= 'Grosse B';
-- => 1,2,3
SELECT GROUP_CONCAT(id ORDER BY id) FROM street FORCE INDEX (name) WHERE name > 'Große';
-- => 1,2,3,4,5

-- Case counts only after the last letter.
CREATE TABLE word (w VARCHAR(9) COLLATE utf8mb4_0900_as_cs, KEY (w(2)));
INSERT INTO word VALUES ('Aba'), ('abz');
SELECT w FROM word FORCE INDEX (w) WHERE w < 'abc';
-- => Aba
SELECT w FROM word FORCE INDEX (w) WHERE w > 'Abc';
-- => abz

-- A prefix that ends in a space.
CREATE TABLE padded (w VARCHAR(9) COLLATE utf8mb4_unicode_ci, KEY (w(3)));
INSERT INTO padded VALUES ('ss b'), ('ß b');
SELECT COUNT(*) FROM padded FORCE INDEX (w) WHERE w = 'ß b';
-- => 2
