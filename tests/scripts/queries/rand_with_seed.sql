-- RAND(n) with a constant seed gives a repeatable sequence, one value for each row, so ORDER BY RAND(n) shuffles.
CREATE TABLE card (id INT PRIMARY KEY);
INSERT INTO card VALUES (1), (2), (3), (4), (5), (6);
SELECT COUNT(DISTINCT r) FROM (SELECT RAND(5) AS r FROM card) t;
-- => 1
SELECT GROUP_CONCAT(id) <> '1,2,3,4,5,6' FROM (SELECT id FROM card ORDER BY RAND(5) LIMIT 6) t;
-- => 1
SELECT id FROM card ORDER BY RAND(5) LIMIT 3;
-- => 4
-- => 3
-- => 5

-- Each call has its own sequence, which starts again with each statement. A seed that varies is used anew for each row.
SELECT id, ROUND(RAND(5), 6), RAND(5) = RAND(5), ROUND(RAND(id), 6) FROM card WHERE id < 4 ORDER BY id;
-- => 1 | 0.406136 | 1 | 0.405404
-- => 2 | 0.874544 | 1 | 0.655587
-- => 3 | 0.154312 | 1 | 0.90577
SELECT id FROM card ORDER BY RAND(5) LIMIT 3;
-- => 4
-- => 3
-- => 5
SELECT id FROM card ORDER BY RAND(6) LIMIT 3;
-- => 2
-- => 6
-- => 5
SELECT ROUND(RAND(0), 6), ROUND(RAND(NULL), 6), ROUND(RAND(-1), 6);
-- => 0.15522 | 0.15522 | 0.905037
-- Without a seed it is drawn for each row, and once for a derived table's column.
SELECT COUNT(DISTINCT RAND()), COUNT(DISTINCT UUID()) FROM card;
-- => 1 | 1
SELECT COUNT(*) FROM (SELECT RAND() AS r FROM card LIMIT 6) t WHERE r = r;
-- => 6
