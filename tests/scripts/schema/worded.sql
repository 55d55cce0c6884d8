-- Definitions are shown in MySQL's words.
CREATE TABLE item (id INT PRIMARY KEY AUTO_INCREMENT, price INT, name VARCHAR(9));
CREATE TABLE sale (id INT PRIMARY KEY, item INT, amount INT);

CREATE VIEW plain AS SELECT * FROM item WHERE price > 1 AND name LIKE 'a%' AND id != 3;
SHOW CREATE VIEW plain;
-- => plain | CREATE ALGORITHM=UNDEFINED DEFINER=`root`@`localhost` SQL SECURITY DEFINER VIEW `plain` AS select `item`.`id` AS `id`,`item`.`price` AS `price`,`item`.`name` AS `name` from `item` where ((`item`.`price` > 1) and (`item`.`name` like 'a%') and (`item`.`id` <> 3)) | utf8mb4 | utf8mb4_0900_ai_ci
CREATE VIEW totals AS SELECT name, COUNT(*), SUM(amount * price) total FROM item LEFT JOIN sale s ON s.item = item.id
  GROUP BY name HAVING total > 0 ORDER BY total DESC LIMIT 3;
SELECT view_definition FROM information_schema.views WHERE table_name = 'totals';
-- => select `test`.`item`.`name` AS `name`,count(0) AS `COUNT(*)`,sum((`s`.`amount` * `test`.`item`.`price`)) AS `total` from (`test`.`item` left join `test`.`sale` `s` on((`s`.`item` = `test`.`item`.`id`))) group by `test`.`item`.`name` having (`total` > 0) order by `total` desc limit 3

-- A query stays as it was written where new words could change it.
CREATE VIEW ranked AS SELECT RANK() OVER (ORDER BY price) AS place FROM item;
SELECT view_definition FROM information_schema.views WHERE table_name = 'ranked';
-- => SELECT RANK() OVER (ORDER BY `item`.`price`) AS place FROM item
CREATE DATABASE other;
CREATE TABLE other.item (id INT);
CREATE VIEW twins AS SELECT (SELECT MAX(test.item.id) + other.item.id FROM other.item) AS n FROM item;
SELECT view_definition LIKE '%`test`.`item`.`id`%' FROM information_schema.views WHERE table_name = 'twins';
-- => 1

SELECT column_default FROM information_schema.columns WHERE table_name = 'plain' ORDER BY ordinal_position;
-- => 0
-- => NULL
-- => NULL

CREATE TABLE stock (n INT, at DATETIME DEFAULT (LOCALTIME), CHECK (NOT n), CHECK (N < n + 1), KEY doubled ((n * 2)));
SELECT check_clause FROM information_schema.check_constraints ORDER BY constraint_name;
-- => (0 = `n`)
-- => (`N` < (`n` + 1))
SHOW EXTENDED COLUMNS FROM stock WHERE Field <> 'n';
-- => at | datetime | YES |  | now() | DEFAULT_GENERATED
-- => !hidden!doubled!0!0 | bigint | YES | MUL | NULL | VIRTUAL GENERATED
-- => DB_ROW_ID |  | NO |  | NULL | 
-- => DB_TRX_ID |  | NO |  | NULL | 
-- => DB_ROLL_PTR |  | NO |  | NULL | 

CREATE VIEW `a"b` AS SELECT '`x`' AS `order`, 1 AS one;
SET sql_mode = 'ANSI_QUOTES';
SHOW CREATE VIEW `a"b`;
-- => a"b | CREATE ALGORITHM=UNDEFINED DEFINER="root"@"localhost" SQL SECURITY DEFINER VIEW "a""b" AS select '`x`' AS "order",1 AS "one" | utf8mb4 | utf8mb4_0900_ai_ci
SET sql_mode = DEFAULT, sql_quote_show_create = 0;
SHOW CREATE VIEW `a"b`;
-- => a"b | CREATE ALGORITHM=UNDEFINED DEFINER=root@localhost SQL SECURITY DEFINER VIEW `a"b` AS select '`x`' AS `order`,1 AS one | utf8mb4 | utf8mb4_0900_ai_ci

CREATE TABLE bad (e ENUM('a', 'b') DEFAULT '1');
-- !! 1067
CREATE TABLE good (e ENUM('5', '1') DEFAULT '1');
CREATE TABLE bad (n INT CHARACTER SET utf8mb4);
-- !! 1064
SELECT NAME_CONST('n', 1 + 1);
-- !! 1210
SELECT NAME_CONST('n', -1);
-- => -1
CREATE PROCEDURE page(size CHAR(3)) SELECT id FROM item LIMIT size;
-- !! 1064 non-integer
GRANT EXECUTE ON FUNCTION missing TO root@localhost;
-- !! 1305
CREATE DATABASE IF NOT EXISTS mysql;
DROP TABLE IF EXISTS mysql.user;
-- !! 3552
