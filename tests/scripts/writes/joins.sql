-- An UPDATE or DELETE through a join changes each row once.
CREATE TABLE p (id INT PRIMARY KEY, n INT);
CREATE TABLE c (id INT PRIMARY KEY, p INT, n INT, FOREIGN KEY (p) REFERENCES p (id));
CREATE TABLE keyless (n INT);
INSERT INTO p VALUES (1, 10), (2, 20), (3, 30);
INSERT INTO c VALUES (1, 1, 0), (2, 1, 0), (3, 2, 0);
INSERT INTO keyless VALUES (10), (10), (99);
UPDATE p LEFT JOIN c ON c.p = p.id SET p.n = p.n + 1, c.n = c.n + p.id;
SELECT ROW_COUNT();
-- => 6
UPDATE keyless k JOIN p ON p.n = k.n + 1 SET k.n = p.id;
SELECT ROW_COUNT();
-- => 2
UPDATE p a JOIN p b ON a.id + b.id = 4 AND a.id < b.id SET a.n = b.n, b.n = a.n;
SELECT * FROM p ORDER BY id;
-- => 1 | 31
-- => 2 | 21
-- => 3 | 11
UPDATE p, c SET n = 1;
-- !! 1052
UPDATE p, (SELECT 1 AS k) d SET d.k = 2;
-- !! 1288
DELETE q FROM p, c;
-- !! 1109
DELETE p, p FROM p, c;
-- !! 1066
DELETE c, p FROM c STRAIGHT_JOIN p ON c.p = p.id WHERE p.id = 1;
SELECT ROW_COUNT();
-- => 3
SELECT * FROM c;
-- => 3 | 2 | 2
DELETE FROM p ORDER BY n LIMIT 1;
SELECT * FROM p;
-- => 2 | 21
SET sql_safe_updates = 1;
UPDATE p SET n = 0;
-- !! 1175
DELETE FROM keyless WHERE n = 1;
-- !! 1175
DELETE FROM keyless WHERE n = 1 LIMIT 1;
UPDATE p SET n = 0 WHERE id = 2;
SET sql_safe_updates = 0;
UPDATE IGNORE p SET n = (SELECT n FROM keyless);
-- !! 1242
-- MySQL has neither OFFSET here, nor ORDER BY and LIMIT with a join.
DELETE FROM keyless ORDER BY n LIMIT 5 OFFSET 1;
UPDATE keyless, p SET keyless.n = 7 ORDER BY p.id LIMIT 1;
SELECT * FROM keyless;
-- => 7

-- A row cannot move under one name and change under another.
CREATE TABLE twice (id INT PRIMARY KEY, n INT);
INSERT INTO twice VALUES (1, 2);
UPDATE twice x, twice y SET x.id = 9, y.n = 50 WHERE x.id = y.id;
-- !! 1706
UPDATE twice x, twice y SET x.id = 9 WHERE x.id = y.id;
SELECT * FROM twice;
-- => 9 | 2

-- Of two unique keys that are in an upsert's way, a whole one decides before a prefix.
CREATE TABLE keyed (s VARCHAR(9), a INT, n INT, UNIQUE (s(2)), UNIQUE (a));
INSERT INTO keyed VALUES ('aa', 1, 0), ('bb', 2, 0);
INSERT INTO keyed VALUES ('aa', 2, 0) ON DUPLICATE KEY UPDATE n = n + 1;
SELECT * FROM keyed ORDER BY a;
-- => aa | 1 | 0
-- => bb | 2 | 1
