-- Stored values, comparisons, aggregates and functions at the places where they are easily got wrong.
CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(9) COLLATE utf8mb4_general_ci, price DECIMAL(22,2), at DATETIME, span TIME(2));
SELECT MAX(id) FROM t;
-- => NULL
INSERT INTO t VALUES (1, 'a', 123456789012345678.11, '1962/2/18', '1:2:3.456'), (2, 'A ', 0.01, 20240229, 5), (3, '', NULL, NULL, NULL);
INSERT INTO t (id, at) VALUES (4, '2023-02-29');
-- !! 1292
UPDATE t SET price = 1e30;
-- !! 1264
SELECT at, span FROM t WHERE at < '70-1-1';
-- => 1962-02-18 00:00:00 | 01:02:03.46
SELECT SUM(price), AVG(id), COUNT(DISTINCT name) FROM t;
-- => 123456789012345678.12 | 2.0000 | 2
SELECT id FROM t WHERE name IN ('A', 'z') ORDER BY id;
-- => 1
-- => 2
SELECT id FROM t WHERE id > 1.5 AND id <= '2';
-- => 2
SELECT id FROM t WHERE id NOT IN (SELECT price FROM t);
-- => (no rows)
SELECT id FROM t WHERE id >= ALL (SELECT id FROM t);
-- => 3
SELECT DISTINCT CONCAT('<', RTRIM(name), '>') AS n FROM t ORDER BY n;
-- => <>
-- => <a>
SELECT COUNT(*) FROM t a JOIN t b ON a.name = b.name;
-- => 5
SELECT GROUP_CONCAT(name, id ORDER BY id DESC SEPARATOR '') FROM t;
-- => 3A 2a1
SELECT SUM(price) OVER (ORDER BY id) FROM t ORDER BY id LIMIT 2;
-- => 123456789012345678.11
-- => 123456789012345678.12
SELECT n FROM (SELECT 1.5 AS n UNION SELECT 2 UNION SELECT 1.50) u ORDER BY n;
-- => 1.50
-- => 2.00
SELECT 1/3*3, 7 DIV 2, -7 % 2, 200 - 300, 1e15, 0x41 + 0, ~0;
-- => 0.9999 | 3 | -1 | -100 | 1e15 | 65 | 18446744073709551615
SELECT 9223372036854775807 + 1;
-- !! 1690
SELECT IF(0.4, 1, 2.50), ROUND(2.5), ROUND(25e-1), CAST('12x' AS SIGNED);
-- => 1.00 | 3 | 2 | 12
SELECT '2024-01-31' + INTERVAL 1 MONTH, DATE_FORMAT('99-3-7', '%W %D %v');
-- => 2024-02-29 | Sunday 7th 09
SELECT REGEXP_REPLACE('left right', '(\\w+) (\\w+)', '$2 $1'), REGEXP_INSTR('ññ x', 'x'), 'é' LIKE 'E%';
-- => right left | 4 | 1
SELECT 'a' REGEXP 'a++';
-- !! 1235
SELECT @n := id + 1 FROM t WHERE id = 1;
-- => 2
