-- Forms of statements that MySQL has, and the parser's grammar lacks.
CREATE TABLE item (id INT PRIMARY KEY, price INT);
INSERT INTO item () SELECT 1, 30;
INSERT INTO item (test.item.id, item.price) ((SELECT 2, 20));
INSERT INTO item (SELECT 3, 10 UNION SELECT 4, 5) ORDER BY 1 LIMIT 1;
(SELECT id FROM item) ORDER BY item.price LIMIT 2;
-- => 3
-- => 2
SELECT * FROM (((SELECT 1 AS id)) AS one JOIN item USING (id));
-- => 1 | 30
SELECT 5 UNION SELECT 5 INTO @united;
-- => (no rows)
(SELECT MAX(id) FROM item) INTO @enclosed;
SELECT price FROM item WHERE id = 1 INTO @locked FOR UPDATE;
-- => (no rows)
SELECT @united, @enclosed, @locked;
-- => 5 | 3 | 30
SELECT GROUP_CONCAT(id ORDER BY id SEPARATOR 0x2D), CAST(1.25 AS DEC(3, 1)), CAST(0.5 AS FLOAT(40)), CHARSET(CAST(1 AS CHAR ASCII)) FROM item;
-- => 1-2-3 | 1.3 | 0.5 | latin1
SELECT id, GROUPING(id) FROM item GROUP BY id ORDER BY id LIMIT 1;
-- => 1 | 0
DO COUNT(*), 1 AS named;
DELETE IGNORE QUICK FROM item WHERE id = 3;
DELETE FROM item.* USING item WHERE id = 2;
LOCK TABLES item i READ;
SELECT COUNT(*) FROM item i;
-- => 1
UNLOCK TABLES;
ANALYZE TABLES item;
-- => test.item | analyze | status | OK
SET LOCAL TRANSACTION READ WRITE;
SET sql_mode = 6, collation_connection = 47;
SELECT @@sql_mode, @@collation_connection;
-- => PIPES_AS_CONCAT,ANSI_QUOTES | latin1_bin
SET time_zone = SYSTEM, default_storage_engine = HEAP, group_concat_max_len = 1;
SELECT @@time_zone, @@default_storage_engine, @@group_concat_max_len;
-- => SYSTEM | MEMORY | 4
-- A replayed log says which value comes next.
CREATE TABLE ticket (id INT AUTO_INCREMENT PRIMARY KEY, flags BIT(4)) ENGINE = InnoDB;
SET insert_id = 40;
INSERT INTO ticket (flags) VALUES (9), (10);
INSERT INTO ticket (flags) VALUES (11);
ALTER TABLE ticket MODIFY flags VARCHAR(2);
SELECT id, flags, @@insert_id FROM ticket ORDER BY id;
-- => 40 | 9 | 0
-- => 41 | 10 | 0
-- => 42 | 11 | 0
