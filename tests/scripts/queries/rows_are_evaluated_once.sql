-- The columns of a row subquery come from one row, whichever index would serve each best.
CREATE TABLE pair (id INT PRIMARY KEY, a INT, b INT, KEY (a), KEY (b));
INSERT INTO pair VALUES (1, 1, 9), (2, 5, 5), (3, 9, 1);
SELECT (1, 1) = (SELECT a, b FROM pair LIMIT 1);
-- => 0
SELECT SUM((1, 2) = (SELECT id, id FROM pair ORDER BY RAND() LIMIT 1)) FROM pair x, pair y, pair z;
-- => 0
SELECT id FROM pair WHERE (a, b) = (SELECT b, a FROM pair WHERE id = 1);
-- => 3
SELECT id FROM pair x WHERE (a, b) > (SELECT b, a FROM pair WHERE id = x.id);
-- => 3
SELECT (NULL, NULL) <=> (SELECT a, b FROM pair WHERE id + 0 = 0), (1, 9) <=> (SELECT a, b FROM pair WHERE id = 1);
-- => 0 | 1
SELECT ('A', 1.50, DATE '2024-01-02') = (SELECT 'a', a + 0.5, '2024-01-02' FROM pair WHERE id = 1);
-- => 1
SELECT (SELECT a, b FROM pair WHERE id = 2) IN ((1, 9), (5, 5)), (SELECT a, b FROM pair WHERE id = 2) IN (SELECT b, a FROM pair);
-- => 1 | 1
SELECT (1, 9) = (SELECT a, b FROM pair);
-- !! 1242

-- An operand with an effect has it once, however many comparisons its row stands for.
SET @n = 0;
SELECT (@n := @n + 1, 1) IN ((7, 1), (8, 1), (3, 1));
-- => 0
SELECT (@n := @n + 1, 1) < (2, 2);
-- => 1
SELECT (SELECT @n := @n + 1) IN (7, 8, 5);
-- => 0
SELECT @n;
-- => 3
