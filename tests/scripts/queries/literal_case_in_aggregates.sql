-- Two aggregates that differ only in the case of a literal are two aggregates.
CREATE TABLE t (id INT PRIMARY KEY, d DATE, j JSON);
INSERT INTO t VALUES (1, '2024-03-05', '{"a": 1, "A": 100}'), (2, '2024-04-06', '{"a": 2, "A": 200}');
SELECT SUM(j->>'$.a'), SUM(j->>'$.A') FROM t;
-- => 3 | 300
SELECT MAX(DATE_FORMAT(d, '%m')), MAX(DATE_FORMAT(d, '%M')) FROM t;
-- => 04 | March

-- So it is in windows, groups, HAVING, ORDER BY and subqueries, and for literals that differ only in type.
SELECT id, MAX(j->>'$.a') OVER (), MAX(j->>'$.A') OVER () FROM t ORDER BY id;
-- => 1 | 2 | 200
-- => 2 | 2 | 200
SELECT DATE_FORMAT(d, '%y'), DATE_FORMAT(d, '%Y') FROM t GROUP BY DATE_FORMAT(d, '%y'), DATE_FORMAT(d, '%Y');
-- => 24 | 2024
SELECT SUM(j->>'$.a') FROM t HAVING SUM(j->>'$.A') = 300;
-- => 3
SELECT DATE_FORMAT(d, '%m') FROM t ORDER BY DATE_FORMAT(d, '%M');
-- => 04
-- => 03
SELECT (SELECT MAX(HEX('a')) FROM t), (SELECT MAX(HEX('A')) FROM t);
-- => 61 | 41
SELECT SUM(id * 1), SUM(id * 1.0), SUM(id * 1.00), MAX(HEX(1)), MAX(HEX('1')) FROM t;
-- => 3 | 3.0 | 3.00 | 1 | 31
SELECT GROUP_CONCAT(id ORDER BY id SEPARATOR 'x'), GROUP_CONCAT(id ORDER BY id SEPARATOR 'X'), GROUP_CONCAT(id ORDER BY id DESC SEPARATOR 'x') FROM t;
-- => 1x2 | 1X2 | 2x1
-- A statement that differs from the last only so is another statement.
SELECT MAX(DATE_FORMAT(d, '%d')), MAX(DATE_FORMAT(d, '%d')) FROM t;
-- => 06 | 06
SELECT MAX(DATE_FORMAT(d, '%d')), MAX(DATE_FORMAT(d, '%D')) FROM t;
-- => 06 | 6th
