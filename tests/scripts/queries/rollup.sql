-- WITH ROLLUP adds a subtotal for each prefix of the grouping columns.
CREATE TABLE spend (dept CHAR(3), quarter INT, cents INT);
INSERT INTO spend VALUES ('ops', 1, 5), ('ops', 2, 6), ('ops', 2, 6), ('dev', 1, 70);
SELECT dept, quarter, SUM(cents), COUNT(DISTINCT cents) FROM spend GROUP BY dept, quarter WITH ROLLUP ORDER BY dept, quarter;
-- => NULL | NULL | 87 | 3
-- => dev | NULL | 70 | 1
-- => dev | 1 | 70 | 1
-- => ops | NULL | 17 | 2
-- => ops | 1 | 5 | 1
-- => ops | 2 | 12 | 1

-- GROUPING tells a subtotal from a NULL key. Subtotals pass through HAVING, windows, DISTINCT and LIMIT.
INSERT INTO spend VALUES ('dev', NULL, 1);
SELECT dept, quarter, GROUPING(dept), GROUPING(dept, quarter), SUM(cents) FROM spend GROUP BY dept, quarter WITH ROLLUP;
-- => dev | NULL | 0 | 0 | 1
-- => dev | 1 | 0 | 0 | 70
-- => dev | NULL | 0 | 1 | 71
-- => ops | 1 | 0 | 0 | 5
-- => ops | 2 | 0 | 0 | 12
-- => ops | NULL | 0 | 1 | 17
-- => NULL | NULL | 1 | 3 | 88
SELECT IF(GROUPING(dept), 'all', dept), AVG(cents) FROM spend GROUP BY dept WITH ROLLUP ORDER BY GROUPING(dept), 1;
-- => dev | 35.5000
-- => ops | 5.6667
-- => all | 17.6000
SELECT dept, MAX(cents) FROM spend GROUP BY dept, quarter WITH ROLLUP HAVING GROUPING(quarter) = 1 ORDER BY dept LIMIT 2;
-- => NULL | 70
-- => dev | 70
SELECT quarter + 1, SUM(quarter), RANK() OVER (ORDER BY SUM(cents)) FROM spend GROUP BY quarter WITH ROLLUP ORDER BY 3;
-- => NULL | NULL | 1
-- => 3 | 4 | 2
-- => 2 | 2 | 3
-- => NULL | 6 | 4
SELECT DISTINCT dept FROM spend GROUP BY dept, quarter WITH ROLLUP ORDER BY 1;
-- => NULL
-- => dev
-- => ops
SELECT UPPER(dept), COUNT(*) FROM spend GROUP BY 1 WITH ROLLUP;
-- => DEV | 2
-- => OPS | 3
-- => NULL | 5
-- A condition outside sees the subtotals of all rows, and no rows still have a total.
SELECT * FROM (SELECT dept, SUM(cents) FROM spend GROUP BY dept WITH ROLLUP) r WHERE dept IS NULL;
-- => NULL | 88
SELECT dept, COUNT(*) FROM spend WHERE cents < 0 GROUP BY dept WITH ROLLUP;
-- => NULL | 0
SELECT GROUPING(cents) FROM spend GROUP BY dept WITH ROLLUP;
-- !! 3602
