-- Without ORDER BY, distinct values come in their own order, as in MySQL.
CREATE TABLE t (id INT PRIMARY KEY, n INT, s VARCHAR(9), e ENUM('z', 'a'), j JSON, x TEXT, g INT);
INSERT INTO t VALUES (1, 10, 'b', 'a', '10', 'b', 1), (2, 9, 'C', 'z', '"a"', 'C', 1), (3, -1, 'a', 'a', '9', 'a', 2), (4, 9, 'B', NULL, '[1]', 'B', 1);
SELECT GROUP_CONCAT(DISTINCT n), GROUP_CONCAT(DISTINCT s), GROUP_CONCAT(DISTINCT e), GROUP_CONCAT(DISTINCT x) FROM t;
-- => -1,9,10 | a,b,C | z,a | a,b,C
SELECT GROUP_CONCAT(DISTINCT n, ':', s), GROUP_CONCAT(DISTINCT 7), GROUP_CONCAT(DISTINCT n + 0.5), GROUP_CONCAT(n) FROM t;
-- => -1:a,9:B,9:C,10:b | 7 | -0.5,9.5,10.5 | 10,9,-1,9
SELECT g, GROUP_CONCAT(DISTINCT n), GROUP_CONCAT(DISTINCT s ORDER BY s DESC) FROM t GROUP BY g WITH ROLLUP;
-- => 1 | 9,10 | C,b
-- => 2 | -1 | a
-- => NULL | -1,9,10 | C,b,a
SELECT GROUP_CONCAT(DISTINCT j) FROM t;
-- => 9,10,"a",[1]

-- A result that is cut has the first values in the order, wherever they came.
SET group_concat_max_len = 9;
WITH RECURSIVE r (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM r WHERE i < 500)
SELECT i % 2, GROUP_CONCAT(DISTINCT i * 37 % 101), GROUP_CONCAT(i ORDER BY i * 37 % 503 DESC) FROM r GROUP BY 1 ORDER BY 1;
-- => 0 | 0,1,2,3,4 | 462,394,3
-- => 1 | 0,1,2,3,4 | 435,367,2
